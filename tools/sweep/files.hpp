#pragma once

#include <boost/json/value.hpp>
#include <filesystem>
#include <string>

namespace memgrove::sweep {

// How the names of our temporary files begin.
inline constexpr std::string_view temporary_prefix = ".memgrove-";

// A new folder under TMPDIR, which is removed with this object.
class TemporaryFolder {
 public:
  // Throws std::system_error.
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// Afterwards the file holds all of the text, or is as it was. Throws std::system_error.
void write_atomically(const std::filesystem::path& path, std::string_view text);

// Empty if it cannot be read.
std::string read_file(const std::filesystem::path& path);
// Null if it is missing, cut short or not an object.
boost::json::value read_json(const std::filesystem::path& path);

// Sixteen hexadecimal digits: a CRC-64.
std::string digest_of_text(std::string_view text);
// Of a file's bytes, or of the names and bytes under a directory. Throws InputError.
std::string digest_of_content(const std::filesystem::path& path);
// The same of sizes and times only, which tells cheaply that content has changed.
std::string stamp_of(const std::filesystem::path& path);
// Of this executable, which holds every model and synthesis record.
const std::string& build_digest();

}  // namespace memgrove::sweep
