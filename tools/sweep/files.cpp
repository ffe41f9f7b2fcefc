#include "sweep/files.hpp"

#include <lzma.h>
#include <unistd.h>

#include <boost/json/parse.hpp>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>
#include <set>
#include <sstream>

#include "base/errors.hpp"
#include "base/units.hpp"

namespace memgrove::sweep {
namespace {

namespace fs = std::filesystem;

std::uint64_t crc_of(std::string_view text, std::uint64_t so_far) {
  return lzma_crc64(reinterpret_cast<const std::uint8_t*>(text.data()), text.size(), so_far);
}

std::string describe_content(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::uint64_t crc = 0;
  for (std::string buffer(mib, '\0'); file;) {
    const auto count = static_cast<std::size_t>(file.read(buffer.data(), mib).gcount());
    crc = crc_of({buffer.data(), count}, crc);
  }
  if (!file.eof()) {
    throw InputError("{}: {}", path.string(), std::strerror(errno));
  }
  return fmt::format("{} {}", fs::file_size(path), crc);
}

std::string describe_status(const fs::path& path) {
  return fmt::format("{} {}", fs::file_size(path),
                     fs::last_write_time(path).time_since_epoch().count());
}

std::string digest_of_files(const fs::path& root, std::string (&describe)(const fs::path&)) try {
  if (fs::is_regular_file(root)) {
    return digest_of_text(describe(root));
  }
  if (fs::is_other(root)) {
    throw InputError("{}: a sweep reads its input many times, so it must be a regular file",
                     root.string());
  }
  std::string listing;
  for (const fs::path& path : std::set<fs::path>(fs::recursive_directory_iterator(root), {})) {
    listing += path.lexically_relative(root).string() + '\0' +
               (fs::is_regular_file(path) ? describe(path) : "") + '\0';
  }
  return digest_of_text(listing);
} catch (const fs::filesystem_error& error) {
  throw InputError("{}: {}", root.string(), error.code().message());
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::canonical(fs::temp_directory_path()) / "memgrove-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot make a temporary directory");
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

void write_atomically(const fs::path& path, std::string_view text) {
  // Other hosts may be writing to the same folder.
  static const std::string own_name =
      fmt::format("{}{}-{}", temporary_prefix, getpid(), std::random_device()());
  const fs::path temporary = path.parent_path() / own_name;
  std::ofstream file(temporary, std::ios::binary);
  file << text;
  file.close();
  if (!file || std::rename(temporary.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    unlink(temporary.c_str());
    throw std::system_error(cause, std::generic_category(), "cannot write " + path.string());
  }
}

std::string read_file(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(text).str();
}

boost::json::value read_json(const fs::path& path) {
  boost::system::error_code error;
  boost::json::value value =
      boost::json::parse(read_file(path), error, {}, {.allow_invalid_utf8 = true});
  return value.is_object() ? std::move(value) : nullptr;
}

std::string digest_of_text(std::string_view text) {
  return fmt::format("{:016x}", crc_of(text, 0));
}

std::string digest_of_content(const fs::path& path) {
  return digest_of_files(path, describe_content);
}

std::string stamp_of(const fs::path& path) {
  return digest_of_files(path, describe_status);
}

const std::string& build_digest() {
  static const std::string digest = digest_of_content("/proc/self/exe");
  return digest;
}

}  // namespace memgrove::sweep
