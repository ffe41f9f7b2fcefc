#include "cli/hardware_table.hpp"

#include <fmt/format.h>

#include <set>

#include "terminal/fields.hpp"
#include "terminal/table.hpp"

namespace memgrove::cli {

namespace json = boost::json;

namespace {

void print_masked_cores(std::FILE* to, const json::value& hardware) {
  const double random_bits = number(hardware, "/random_bits_per_cycle");
  if (random_bits == 0) {
    return;
  }
  std::vector<Row> rows{{"units", "core", "shares", "latency", "interval", "random bits a cycle"}};
  for (const json::value& units : hardware.at("units").as_array()) {
    for (const json::value& block : units.at("blocks").as_array()) {
      if (block.as_object().contains("shares") && number(block, "/shares") > 1) {
        rows.push_back({text(units, "/count") + " " + text(units, "/kind"), text(block, "/name"),
                        text(block, "/shares"), text(block, "/latency"), text(block, "/interval"),
                        grouped(number(block, "/random_bits_per_cycle"))});
      }
    }
  }
  rows.push_back({"all", "", "", "", "", grouped(random_bits)});
  fmt::print(to, "\nMasked cores, in cycles of their units as counted on the RTL:\n");
  print_table(to, rows, 2);
}

}  // namespace

std::string area_of(const json::value& hardware) {
  return hardware.at("gate_equivalents").is_null()
             ? "unknown"
             : grouped(number(hardware, "/gate_equivalents") / 1000) + " kGE";
}

void print_hardware(std::FILE* to, const json::value& hardware) {
  std::vector<Row> rows{{"units", "block", "gate equivalents", "flip-flops", "path"}};
  std::set<std::string> libraries;
  for (const json::value& units : hardware.at("units").as_array()) {
    std::string heading = fmt::format("{} {} at {:.0f} MHz", text(units, "/count"),
                                      text(units, "/kind"), number(units, "/clock_hz") / 1e6);
    for (const json::value& block : units.at("blocks").as_array()) {
      const double instances = number(block, "/instances");
      const std::string times = instances > 1 ? fmt::format("{} x ", instances) : "";
      Row& row = rows.emplace_back(Row{std::exchange(heading, ""), times + text(block, "/name")});
      if (block.at("library").is_null()) {
        row.insert(row.end(), {"not synthesised", "-", "-"});
        continue;
      }
      libraries.insert(text(block, "/library"));
      row.insert(row.end(), {grouped(instances * number(block, "/gate_equivalents")),
                             grouped(instances * number(block, "/flip_flops")),
                             fmt::format("{:.2f} ns", number(block, "/critical_path_ps") / 1000)});
    }
  }
  if (rows.size() == 1) {
    return;
  }
  if (hardware.at("gate_equivalents").is_null()) {
    rows.push_back({"all", "", "unknown", "unknown", ""});
  } else {
    rows.push_back({"all", "", grouped(number(hardware, "/gate_equivalents")),
                    grouped(number(hardware, "/flip_flops")), ""});
  }
  if (libraries.empty()) {
    fmt::print(to, "\nCipher units:\n");
  } else {
    fmt::print(to, "\nSynthesised in {}, without the SRAM and registers above:\n",
               fmt::join(libraries, " and "));
  }
  print_table(to, rows, 2);
  print_masked_cores(to, hardware);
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
