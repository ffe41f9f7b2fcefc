#include <fmt/core.h>

#include "cli/commands.hpp"
#include "platforms/data_files.hpp"
#include "platforms/results.hpp"
#include "protection/hardware/core_catalogue.hpp"
#include "sweep/measures.hpp"
#include "terminal/table.hpp"

namespace memgrove::cli {
namespace {

namespace json = boost::json;

template <typename Items, typename Describe>
std::vector<Row> rows_of(const Items& items, Describe describe) {
  std::vector<Row> rows;
  rows.reserve(items.size());
  for (const auto& item : items) {
    rows.push_back({std::string(item.name), std::string(std::invoke(describe, item))});
  }
  return rows;
}

std::string timing_of(const protection::CoreDefinition& core) {
  if (core.kind == protection::CoreKind::ascon) {
    return fmt::format("latency {} for each {} round(s)", core.timing.latency,
                       core.rounds_per_step);
  }
  return fmt::format("latency {}, issue interval {}", core.timing.latency, core.timing.interval);
}

json::array statistics() {
  json::array items;
  for (const sweep::Measure& measure : sweep::measures()) {
    items.push_back({{"name", measure.name},
                     {"label", measure.label},
                     {"unit", measure.unit},
                     {"command", measure.command},
                     {"source", measure.source()}});
  }
  return items;
}

}  // namespace

int list_command(const Invocation& invocation) {
  using platforms::DataFile;
  const platforms::Configuration configuration = invocation.configuration();
  json::object result = platforms::result_header("list", configuration.resolved());
  platforms::PlatformSettings settings = configuration.settings();
  std::FILE* to = invocation.listing();

  const auto section = [&](const char* title, const std::vector<Row>& rows) {
    fmt::print(to, "{}:\n", title);
    print_table(to, rows);
    fmt::print(to, "\n");
    json::array& items = result[title].emplace_array();
    for (const Row& row : rows) {
      items.push_back({{"name", row[0]}, {"description", row[1]}});
    }
  };
  section("schemes",
          rows_of(protection::scheme_catalogue(), &protection::SchemeDefinition::summary));
  std::vector<Row> cores = rows_of(protection::core_catalogue(), timing_of);
  for (const protection::UserCore& core : protection::user_cores()) {
    cores.push_back({core.name, "added to this build; memgrove conform measures it"});
  }
  section("cores", cores);
  section("presets", rows_of(platforms::presets(), &DataFile::description));
  section("devices", rows_of(platforms::devices(), &DataFile::description));
  section("studies", rows_of(platforms::studies(), &DataFile::description));
  section("workloads", rows_of(platforms::workloads(), &DataFile::description));
  section("traffic", rows_of(traffic::patterns, &traffic::Pattern::summary));

  fmt::print(to, "parameters, with their values on the platform \"{}\":\n", invocation.platform);
  platforms::PlatformSettings plain;
  const Parameters defaults = plain.parameters();
  const Parameters parameters = settings.parameters();
  json::array& items = result["parameters"].emplace_array();
  for (const Parameter& parameter : parameters.all()) {
    fmt::print(to, "  {} = {}  ({}{}{})\n      {}\n", parameter.key, parameter.text(),
               parameter.unit, parameter.unit.empty() ? "" : ": ", parameter.range,
               parameter.meaning);
    items.push_back({{"key", parameter.key},
                     {"default", defaults.at(parameter.key).text()},
                     {"range", parameter.range},
                     {"unit", parameter.unit},
                     {"meaning", parameter.meaning}});
  }
  result["statistics"] = statistics();
  invocation.save(result);
  return exit_success;
}

}  // namespace memgrove::cli
