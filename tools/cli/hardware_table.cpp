#include "cli/hardware_table.hpp"

#include <fmt/format.h>

#include <set>

#include "cli/fields.hpp"
#include "cli/table.hpp"

namespace memgrove::cli {

namespace json = boost::json;

std::string area_of(const json::value& hardware) {
  return hardware.at("gate_equivalents").is_null()
             ? "-"
             : grouped(number(hardware, "/gate_equivalents") / 1000) + " kGE";
}

void print_hardware(std::FILE* to, const json::value& hardware) {
  std::vector<Row> rows{{"units", "block", "gate equivalents", "flip-flops", "path"}};
  std::set<std::string> libraries;
  for (const json::value& units : hardware.at("units").as_array()) {
    std::string heading = fmt::format("{} {} at {:.0f} MHz", text(units, "/count"),
                                      text(units, "/kind"), number(units, "/clock_hz") / 1e6);
    for (const json::value& block : units.at("blocks").as_array()) {
      Row& row = rows.emplace_back(Row{std::exchange(heading, ""), text(block, "/name")});
      if (block.at("library").is_null()) {
        row.insert(row.end(), {"not synthesised", "-", "-"});
        continue;
      }
      libraries.insert(text(block, "/library"));
      row.insert(row.end(), {grouped(number(block, "/gate_equivalents")),
                             grouped(number(block, "/flip_flops")),
                             fmt::format("{:.2f} ns", number(block, "/critical_path_ps") / 1000)});
    }
  }
  if (rows.size() == 1) {
    return;
  }
  if (!hardware.at("gate_equivalents").is_null()) {
    rows.push_back({"all", "", grouped(number(hardware, "/gate_equivalents")),
                    grouped(number(hardware, "/flip_flops")), ""});
  }
  fmt::print(to, "\nSynthesised in {}, without the SRAM and registers above:\n",
             fmt::join(libraries, " and "));
  print_table(to, rows, 2);
}

std::string rtl_blocks_of(const json::value& hardware) {
  std::set<std::string> names;
  for (const json::value& units : hardware.at("units").as_array()) {
    for (const json::value& block : units.at("blocks").as_array()) {
      if (block.at("runs_as") == "rtl") {
        names.insert(text(block, "/name"));
      }
    }
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace memgrove::cli
