#include "platforms/results.hpp"

#include <boost/json.hpp>

#include "platforms/hardware_results.hpp"
#include "platforms/platform_file.hpp"
#include "platforms/recovery_results.hpp"
#include "protection/cost.hpp"

namespace memgrove::platforms {
namespace {

namespace json = boost::json;

json::object source_result(const Source& source) {
  json::array directories;
  for (const std::filesystem::path& directory : source.directories) {
    directories.emplace_back(directory.string());
  }
  return {{"kind", source_kind_names.at(static_cast<std::size_t>(source.kind))},
          {"name", source.name},
          {"arguments", json::value_from(source.arguments)},
          {"directories", directories}};
}

}  // namespace

std::string_view version() {
  return MEMGROVE_VERSION;
}

json::object result_header(std::string_view command, PlatformSettings settings,
                           const Source* source) {
  json::object config;
  json::object automatic;
  const Parameters parameters = settings.parameters();
  for (const Parameter& parameter : parameters.all()) {
    const std::string_view key = parameter.key;
    const std::size_t dot = key.find('.');
    json::object& section =
        dot == std::string_view::npos
            ? config
            : config.emplace(key.substr(0, dot), json::object()).first->value().as_object();
    std::visit([&](const auto& value) { section[key.substr(dot + 1)] = value; }, parameter.value());
    if (std::ranges::contains(settings.automatic, key)) {
      automatic[key] = section[key.substr(dot + 1)];
    }
  }
  if (source != nullptr) {
    config["source"] = source_result(*source);
  }
  return {{"format", file_format},
          {"version", version()},
          {"command", command},
          {"config", config},
          {"automatic", automatic}};
}

json::object cost_result(const PlatformSettings& settings) {
  const protection::Design design = settings.design();
  const protection::Cost cost = protection::cost_of(design);
  const protection::Layout& layout = design.layout;
  json::array levels;
  for (unsigned number = 0; number < layout.depth(); ++number) {
    const protection::Layout::Level& level = layout.level(number);
    levels.push_back({{"address", level.base},
                      {"nodes", level.nodes},
                      {"node_bytes", level.node_bytes},
                      {"slot_bytes", level.slot_bytes}});
  }
  const std::uint64_t cache_bytes =
      design.definition.authenticates() ? settings.engine.metadata_cache : 0;
  const protection::RecoveryCost recovery(design);
  const double time = recovery_time(recovery, recovery.whole(), settings.memory);
  json::object result = result_header("cost", settings);
  result.insert({{"figures", "computed"},
                 {"depth", layout.depth()},
                 {"roots", layout.depth() > 0 ? layout.roots() : 0},
                 {"covered_bytes", layout.data_bytes()},
                 {"verify_cycles", cost.verify_cycles},
                 {"update_cycles", cost.update_cycles},
                 {"line_update_cycles", cost.line_update_cycles},
                 {"verify_ns", to_nanoseconds(cost.verify_time)},
                 {"update_ns", to_nanoseconds(cost.update_time)},
                 {"line_update_ns", to_nanoseconds(cost.line_update_time)},
                 {"hardware", hardware_result(protection::Inventory(design))},
                 {"metadata_bytes", cost.metadata_bytes},
                 {"metadata_bytes_packed", cost.metadata_bytes_packed},
                 {"on_chip_bits", cost.on_chip_bits()},
                 {"key_bits", cost.key_bits},
                 {"root_bits", cost.root_bits},
                 {"recovery_bits", cost.recovery_bits},
                 {"metadata_cache_bytes", cache_bytes},
                 {"recovery_ns", time / nanosecond},
                 {"recovery", recovery_result(recovery, recovery.whole(), time)},
                 {"levels", levels}});
  return result;
}

}  // namespace memgrove::platforms
