#pragma once

#include <boost/json/value.hpp>
#include <map>

#include "platforms/data_files.hpp"
#include "platforms/platform_settings.hpp"
#include "platforms/source.hpp"

namespace memgrove::sweep {

// The jobs of a plan. Each is named after all that decides its result, so equal ones are one.
class Jobs {
 public:
  // Returns the job's name. Throws InputError.
  std::string add(const std::string& command, platforms::PlatformSettings settings,
                  const platforms::Source* source);

  // The `path`, `stamp` and `digest` of each file that it reads. Throws InputError.
  boost::json::array inputs_of(const platforms::Source& source);

  // Their names, in the order in which to run them.
  boost::json::array in_order();

  // Each one's config.json, by its name.
  std::map<std::string, std::string> configurations;

 private:
  std::vector<platforms::DataFile> workloads_ = platforms::workloads();
  std::map<std::filesystem::path, boost::json::value> inputs_;
  std::map<std::string, std::vector<std::string>> by_command_;
};

}  // namespace memgrove::sweep
