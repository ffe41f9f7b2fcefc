#include <fmt/core.h>

#include <boost/json.hpp>

#include "cli/commands.hpp"
#include "cli/matrix.hpp"
#include "terminal/fields.hpp"

namespace memgrove::cli {
namespace {

namespace json = boost::json;

Row outcome_cells(const json::value& design) {
  Row cells;
  for (const char* field :
       {"/trials", "/recovered", "/lost_writes", "/torn_lines", "/reused_nonces"}) {
    cells.push_back(design.at_pointer(field).is_null() ? "-" : grouped(number(design, field)));
  }
  const bool recovers = text(design, "/config/protection/recovery") != "none";
  for (const char* field : {"/recovery_ns", "/recovery/simulated/time_ns"}) {
    cells.push_back(recovers ? rough_time(number(design, field)) : "-");
  }
  return cells;
}

void print_outage_attacks(std::FILE* to, const json::value& result) {
  const Row kinds = attack_kinds(result);
  if (kinds.empty()) {
    return;
  }
  Row heading = kinds;
  heading.insert(heading.end(), {"cuts in a write", "in an overflow", "in recovery"});
  std::vector<Row> rows = design_rows(result, heading, [&](const json::value& design) {
    Row cells;
    if (!design.at("attacks").as_array().empty()) {
      for (const std::string& kind : kinds) {
        cells.push_back(verdict_on(design, kind));
      }
      for (const char* field : {"/cuts_in_write", "/cuts_in_overflow", "/cuts_in_recovery"}) {
        cells.push_back(grouped(number(design, field)));
      }
    }
    return cells;
  });
  std::erase_if(rows, [&](const Row& row) { return row.size() <= heading.size(); });
  fmt::print(to, "\nAttacks while the power was off, {} of each kind, and where the cuts fell:\n",
             grouped(number(result, "/config/crash/attacks")));
  print_table(to, rows, 1);
}

void print_crashes(std::FILE* to, const json::value& result) {
  const bool alone = result.at("designs").as_array().size() == 1;
  fmt::print(to, "{}, on {}\nSimulated (at), with the power cut at {} of runs of {} requests:\n",
             alone ? design_of(result) : size(result, "/config/protection/size"),
             text(result, "/config/memory/device"),
             text(result, "/config/crash/cuts") == "every" ? "every event" : "random instants",
             grouped(number(result, "/config/crash/requests")));
  print_table(to,
              design_rows(result,
                          {"cuts", "recovered", "lost writes", "torn lines", "reused nonces",
                           "recovery", "of it simulated"},
                          outcome_cells),
              1);
  if (std::ranges::any_of(result.at("designs").as_array(), [](const json::value& design) {
        return has(design, "recovery") && number(design, "/recovery/charged/time_ns") > 0;
      })) {
    fmt::print(to, "The rest of a recovery is the untouched part of the tree, charged by count.\n");
  }
  print_outage_attacks(to, result);
}

}  // namespace

int crash_command(const Invocation& invocation) {
  return run_matrix(invocation, platforms::Recoveries::all, platforms::crash_result, print_crashes);
}

}  // namespace memgrove::cli
