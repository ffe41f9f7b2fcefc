#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/hardware_table.hpp"
#include "platforms/results.hpp"
#include "terminal/fields.hpp"
#include "terminal/table.hpp"

namespace memgrove::cli {

int cost_command(const Invocation& invocation) {
  const platforms::PlatformSettings settings = invocation.configuration().resolved();
  const boost::json::value cost = platforms::cost_result(settings);
  const auto cycles = [&](const std::string& field) {
    return fmt::format("{} cycles, {}", text(cost, field + "_cycles"),
                       rough_time(number(cost, field + "_ns")));
  };
  const auto overhead = [&](const char* field) {
    return fmt::format("{}, {:.1f} % of the data", rough_size(number(cost, field)),
                       100 * number(cost, field) / number(cost, "/covered_bytes"));
  };

  std::vector<Row> rows{{"verify a path", cycles("/verify")}, {"update a path", cycles("/update")}};
  if (settings.protection.leaf > line_bytes) {
    rows.push_back({"update one line", cycles("/line_update")});
  }
  rows.push_back({"metadata as laid out", overhead("/metadata_bytes")});
  rows.push_back({"metadata packed", overhead("/metadata_bytes_packed")});
  rows.push_back(
      {"on chip",
       fmt::format("{} bits (keys {}, roots {}, recovery {}) and {} of cache SRAM",
                   grouped(number(cost, "/on_chip_bits")), grouped(number(cost, "/key_bits")),
                   grouped(number(cost, "/root_bits")), grouped(number(cost, "/recovery_bits")),
                   rough_size(number(cost, "/metadata_cache_bytes")))});
  if (settings.protection.recovery != protection::Recovery::none) {
    rows.push_back(
        {"recovery", fmt::format("{} on {}: {} read, {} written, {} cipher blocks",
                                 rough_time(number(cost, "/recovery/time_ns")), settings.device,
                                 rough_size(number(cost, "/recovery/read_bytes")),
                                 rough_size(number(cost, "/recovery/written_bytes")),
                                 grouped(number(cost, "/recovery/cipher_blocks")))});
  }
  std::FILE* to = invocation.listing();
  fmt::print(
      to,
      "{}\nComputed, for an idle engine and a memory that takes no time. Cycles are counted as if "
      "all units\nhad one clock, and times with each at its own:\n",
      design_of(cost));
  print_table(to, rows);
  print_hardware(to, cost.at("hardware"));

  rows = {{"level", "nodes", "bytes used", "bytes taken"}};
  for (const boost::json::value& level : cost.at("levels").as_array()) {
    rows.push_back({std::to_string(rows.size() - 1), grouped(number(level, "/nodes")),
                    text(level, "/node_bytes"), text(level, "/slot_bytes")});
  }
  if (rows.size() > 1) {
    fmt::print(to, "\n");
    print_table(to, rows, 0);
  }
  invocation.save(cost.as_object());
  return exit_success;
}

}  // namespace memgrove::cli
