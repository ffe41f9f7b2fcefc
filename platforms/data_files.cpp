#include "platforms/data_files.hpp"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "base/errors.hpp"

namespace memgrove::platforms {
namespace {

namespace fs = std::filesystem;

std::vector<DataFile> described_files(std::string_view folder) {
  std::vector<DataFile> files;
  for (const fs::path& path : fs::directory_iterator(data_folder(folder))) {
    if (path.extension() == ".toml") {
      files.push_back(
          {path.stem(), toml::parse_file(path.string())["description"].value_or(""), path});
    }
  }
  std::ranges::sort(files, {}, &DataFile::name);
  return files;
}

}  // namespace

fs::path data_folder(std::string_view name) {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/memgrove" / name;
}

std::vector<DataFile> presets() {
  return described_files("presets");
}

std::vector<DataFile> devices() {
  return described_files("devices");
}

std::vector<DataFile> studies() {
  return described_files("studies");
}

std::vector<DataFile> workloads() {
  const fs::path folder = data_folder("workloads");
  std::vector<DataFile> files;
  for (const auto& [name, description] : toml::parse_file((folder / "index.toml").string())) {
    files.push_back({std::string(name.str()), description.value_or(""), folder / name.str()});
  }
  return files;
}

std::vector<std::string> names_of(const std::vector<DataFile>& files) {
  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(), &DataFile::name);
  return names;
}

fs::path path_of(const std::vector<DataFile>& files, const std::string& name,
                 std::string_view what) {
  const auto found = std::ranges::find_if(
      files, [&](const DataFile& file) { return boost::iequals(file.name, name); });
  if (found == files.end()) {
    throw InputError("there is no {} \"{}\"; the built-in ones are {}", what, name,
                     fmt::join(names_of(files), ", "));
  }
  return found->path;
}

fs::path file_or_built_in(const std::vector<DataFile>& files, const std::string& name,
                          std::string_view what) {
  const bool is_file = !std::ranges::contains(files, name, &DataFile::name) &&
                       (name.find_first_of("./") != std::string::npos || fs::exists(name));
  return is_file ? fs::path(name) : path_of(files, name, what);
}

}  // namespace memgrove::platforms
