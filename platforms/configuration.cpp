#include "platforms/configuration.hpp"

#include "platforms/data_files.hpp"

namespace memgrove::platforms {
namespace {

constexpr std::string_view device_key = "memory.device";

void assign(const Assignment& assignment, const Parameters& parameters) {
  blaming(assignment.origin, [&] { parameters.set(assignment.key, assignment.value); });
}

void apply_layer(const Assignments& layer, const Parameters& parameters,
                 PlatformSettings& settings) {
  for (const Assignment& assignment : layer) {
    if (assignment.key == device_key) {
      assign(assignment, parameters);
      settings.memory = {};
      apply_layer(read_platform_file(path_of(devices(), settings.device, "device")), parameters,
                  settings);
    }
    // Size and depth say the same thing, so either replaces what an earlier layer said of both.
    if (assignment.key == "protection.size" || assignment.key == "protection.depth") {
      settings.protection.size = settings.protection.depth = std::nullopt;
    }
  }
  for (const Assignment& assignment : layer) {
    assign(assignment, parameters);
  }
}

}  // namespace

Configuration Configuration::read(const std::string& platform,
                                  const std::vector<std::string>& changes) {
  Configuration configuration{
      read_platform_file(file_or_built_in(presets(), platform, "file or preset")), {}};
  for (const std::string& change : changes) {
    configuration.changes.push_back(assignment_of(change, "--set"));
  }
  return configuration;
}

PlatformSettings Configuration::settings() const {
  PlatformSettings result;
  const Parameters parameters = result.parameters();
  apply_layer(platform, parameters, result);
  apply_layer(changes, parameters, result);
  return result;
}

PlatformSettings Configuration::resolved() const {
  PlatformSettings result = settings();
  result.resolve();
  return result;
}

}  // namespace memgrove::platforms
