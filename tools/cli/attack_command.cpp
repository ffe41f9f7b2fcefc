#include <fmt/core.h>

#include <boost/json.hpp>

#include "cli/commands.hpp"
#include "cli/matrix.hpp"
#include "terminal/fields.hpp"

namespace memgrove::cli {
namespace {

namespace json = boost::json;

const Row outcomes{"trials", "detected", "harmless", "undetected"};
const Row responses{"locked", "resumed", "destroyed_leaves"};

void add_counts(Row& row, const Row& fields, const std::function<double(const std::string&)>& of) {
  for (const std::string& field : fields) {
    row.push_back(grouped(of('/' + field)));
  }
}

Row counts_row(Row row, const std::function<double(const std::string&)>& of) {
  add_counts(row, outcomes, of);
  add_counts(row, responses, of);
  return row;
}

Row counts_heading(Row row) {
  row.insert(row.end(), outcomes.begin(), outcomes.end());
  row.insert(row.end(), {"locked", "resumed", "leaves destroyed"});
  return row;
}

void print_design(std::FILE* to, const json::value& result) {
  fmt::print(to, "{}\nSimulated ({}):\n", design_of(result), text(result, "/config/timing"));
  std::vector<Row> rows{counts_heading({""})};
  for (const json::value& attack : result.at("attacks").as_array()) {
    rows.push_back(counts_row({text(attack, "/kind")},
                              [&](const std::string& field) { return number(attack, field); }));
  }
  print_table(to, rows, 1);
}

// The kinds go down and the schemes across, which is the narrower way.
void print_matrix(std::FILE* to, const json::value& result) {
  fmt::print(to, "Simulated ({}) over {}, with {} trials of each kind:\n",
             text(result, "/config/timing"), size(result, "/config/protection/size"),
             grouped(number(result, "/config/attack/trials")));
  const Row kinds = attack_kinds(result);
  std::vector<Row> rows{{""}};
  for (const std::string& kind : kinds) {
    rows.push_back({kind});
  }
  for (const json::value& design : result.at("designs").as_array()) {
    rows.front().push_back(text(design, "/name"));
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      rows[kind + 1].push_back(verdict_on(design, kinds[kind]));
    }
  }
  print_table(to, rows, 1);

  fmt::print(to, "\nAll kinds together, and what followed each alarm:\n");
  const auto totals = [](const json::value& design) {
    return counts_row({}, [&](const std::string& field) {
      double total = 0;
      for (const json::value& attack : design.at("attacks").as_array()) {
        total += number(attack, field);
      }
      return total;
    });
  };
  print_table(to, design_rows(result, counts_heading({}), totals), 1);
}

void print_attacks(std::FILE* to, const json::value& result) {
  result.at("designs").as_array().size() == 1 ? print_design(to, result) : print_matrix(to, result);
}

}  // namespace

int attack_command(const Invocation& invocation) {
  return run_matrix(invocation, platforms::Recoveries::own, platforms::attack_result,
                    print_attacks);
}

}  // namespace memgrove::cli
