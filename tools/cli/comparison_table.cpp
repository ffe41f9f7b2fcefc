#include "cli/comparison_table.hpp"

#include <fmt/core.h>

#include <set>

#include "cli/hardware_table.hpp"
#include "terminal/fields.hpp"
#include "terminal/table.hpp"

namespace memgrove::cli {
namespace {

namespace json = boost::json;
using platforms::Contender;

void print_figures(const json::array& designs) {
  std::vector<Row> rows{
      {"", "slowdown", "read latency", "traffic", "at device", "storage", "on chip", "area"}};
  for (const json::value& design : designs) {
    const auto figure = [&](const char* field, const char* form, double scale = 1) {
      return design.at_pointer(field).is_null()
                 ? "-"
                 : fmt::format(fmt::runtime(form), scale * number(design, field));
    };
    if (has(design, "error")) {
      rows.push_back({text(design, "/name"), text(design, "/error")});
      continue;
    }
    rows.push_back({text(design, "/name"), figure("/slowdown", "{:.3f}x"),
                    figure("/run/requests/mean_read_latency_ns", "{:.1f} ns"),
                    figure("/traffic_ratio", "{:.2f}x"), figure("/device_traffic_ratio", "{:.2f}x"),
                    figure("/storage_overhead", "+{:.1f} %", 100),
                    grouped(number(design, "/cost/on_chip_bits")) + " bits",
                    area_of(design.at_pointer("/cost/hardware"))});
  }
  print_table(stderr, rows, 1);
}

void print_differences(const std::vector<Contender>& all) {
  std::vector<Row> rows{{""}};
  std::vector<Parameters> parameters;
  std::vector<platforms::PlatformSettings> settings;
  settings.reserve(all.size());
  for (const Contender& contender : std::span(all).subspan(1)) {
    if (contender.settings) {
      rows.push_back({contender.name});
      parameters.push_back(settings.emplace_back(*contender.settings).parameters());
    }
  }
  for (std::size_t i = 0; !parameters.empty() && i < parameters.front().all().size(); ++i) {
    std::set<std::string> values;
    for (const Parameters& own : parameters) {
      values.insert(own.all()[i].text());
    }
    const std::string& key = parameters.front().all()[i].key;
    if (values.size() > 1 || key == "protection.arity" || key == "protection.depth") {
      rows.front().push_back(key.substr(key.find('.') + 1));
      for (std::size_t design = 0; design < parameters.size(); ++design) {
        rows[design + 1].push_back(parameters[design].all()[i].text());
      }
    }
  }
  fmt::print(stderr, "\nGeometry, and every setting that differs:\n");
  print_table(stderr, rows);
}

}  // namespace

void print_comparison(const json::value& result, const std::vector<Contender>& all) {
  const json::value& config = result.at("config");
  const json::array& designs = result.at("designs").as_array();
  fmt::print(stderr, "\n{} on {} of {}, with {} leaves, a {} metadata cache and {} counters\n\n",
             text(config, "/source/name"), size(config, "/protection/size"),
             text(config, "/memory/device"), size(config, "/protection/leaf"),
             size(config, "/engine/metadata_cache"),
             text(designs.front(), "/run/config/protection/initial"));
  print_figures(designs);
  print_differences(all);
  fmt::print(stderr,
             "\nSlowdown, latency and traffic are simulated ({}); unprotected took {} and moved {}."
             "\nStorage and on-chip state (besides the cache) are computed. The area of the cipher "
             "units is"
             "\nsynthesised. {} at {}.\n",
             text(config, "/timing"), rough_time(number(designs.front(), "/run/sim_time_ns")),
             rough_size(bytes_moved(designs.front().at("run"))),
             text(config, "/engine/clocks") == "one"
                 ? "All of them run"
                 : "Their clocks scale with their critical paths, from an AES round",
             text(config, "/engine/clock"));
  const auto last_run =
      std::ranges::find_if(designs.rbegin(), designs.rend(),
                           [](const json::value& design) { return has(design, "run"); });
  fmt::print(stderr, "{}", caveats_of(last_run->at("run")));
  if (std::ranges::any_of(designs, [](const json::value& design) {
        return has(design, "same_output") && design.at("same_output") == false;
      })) {
    fmt::print(stderr,
               "The output differed between runs, as it does if a program prints the time.\n");
  }
  if (text(designs.front(), "/run/ending/reason") != "finished" ||
      !succeeded(designs.front().at("run"))) {
    fmt::print(stderr, "Ending: {}.\n", ending_of(designs.front().at("run")));
  }
}

}  // namespace memgrove::cli
