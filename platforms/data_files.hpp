// The presets, devices, studies and workloads that come with the program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace memgrove::platforms {

struct DataFile {
  std::string name;
  std::string description;
  std::filesystem::path path;
};

// Such as "presets", among the files that are installed with the program.
std::filesystem::path data_folder(std::string_view name);

// Each is sorted by name.
std::vector<DataFile> presets();
std::vector<DataFile> devices();
std::vector<DataFile> studies();
std::vector<DataFile> workloads();

std::vector<std::string> names_of(const std::vector<DataFile>& files);

// Throws InputError, which calls it a `what`, if there is none of that name.
std::filesystem::path path_of(const std::vector<DataFile>& files, const std::string& name,
                              std::string_view what);

// A bare word is the built-in file if there is one, so that a stray file cannot change its meaning.
std::filesystem::path file_or_built_in(const std::vector<DataFile>& files, const std::string& name,
                                       std::string_view what);

}  // namespace memgrove::platforms
