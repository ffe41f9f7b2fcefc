#include "cli/leak_table.hpp"

#include <fmt/core.h>

#include "leakage/template_attack.hpp"
#include "terminal/fields.hpp"
#include "terminal/table.hpp"

namespace memgrove::cli {
namespace {

namespace json = boost::json;

// The traces from which on something has held without a break.
template <typename Holds>
std::string since(const json::value& campaign, const char* counted, Holds holds) {
  const json::array& history = campaign.at("history").as_array();
  const auto last_without = std::find_if_not(history.rbegin(), history.rend(), holds);
  return grouped(number(*last_without.base(), counted));
}

std::string key_verdict(const json::value& campaign) {
  if (campaign.at("key_bytes").is_null()) {
    return "not attacked, as this is no block cipher";
  }
  const double recovered = number(campaign, "/key_bytes_recovered");
  std::string verdict = fmt::format("{} of {} bytes", recovered, text(campaign, "/key_bytes"));
  if (recovered == number(campaign, "/key_bytes")) {
    return verdict + ", from " +
           since(campaign, "/key_traces",
                 [&](const json::value& point) {
                   return number(point, "/key_bytes_recovered") == recovered;
                 }) +
           " traces";
  }
  verdict += fmt::format(", at a rank of 2^{:.0f}", number(campaign, "/rank_bits"));
  if (has(campaign, "core_output_known") && campaign.at("core_output_known") == false) {
    verdict += "; the mode hides the core's output, which this attack needs";
  } else if (number(campaign, "/key_bytes_modelled") < number(campaign, "/key_bytes")) {
    verdict += fmt::format("; even on an open copy, this attack fits only {}",
                           text(campaign, "/key_bytes_modelled"));
  }
  return verdict;
}

void print_campaign(std::FILE* to, const json::value& campaign) {
  const double threshold = number(campaign, "/threshold");
  std::vector<Row> rows;
  for (std::size_t order = 0; order < campaign.at("max_t").as_array().size(); ++order) {
    const std::string largest = fmt::format("/max_t/{}", order);
    const auto leaks = [&](const json::value& point) { return number(point, largest) > threshold; };
    rows.push_back(
        {fmt::format("order {}", order + 1),
         fmt::format("|t| {:.1f}, {}", number(campaign, largest),
                     leaks(campaign) ? "leaks from " + since(campaign, "/traces", leaks) + " traces"
                                     : fmt::format("below the threshold of {:.1f}", threshold))});
  }
  rows.push_back({"key", key_verdict(campaign)});
  print_table(to, rows);
}

void print_audit(std::FILE* to, const json::value& audit) {
  std::vector<Row> rows;
  const auto add = [&](const char* title, const char* field, const char* bound) {
    if (has(audit, field)) {
      Row& row = rows.emplace_back(Row{title});
      for (const json::value& count : audit.at(field).as_array()) {
        row.push_back(grouped(count.to_number<double>()));
      }
      row.push_back(has(audit, bound) ? text(audit, std::string("/") + bound) : "none");
    }
  };
  add("after requests", "requests", "");
  rows.front().back() = "bound";
  add("undisturbed", "passive", "bound");
  add("with tampering", "tampering", "bound_with_tampering");
  add("and restarts", "restarts", "");
  add("and an abort flag", "restarts_with_flag", "bound_with_tampering");
  fmt::print(to, "\nThe most distinct inputs that one key sees\n");
  print_table(to, rows, 1);
  if (has(audit, "tampering") && audit.at("tampering").as_array().back().to_number<double>() >
                                     number(audit, "/bound_with_tampering")) {
    fmt::print(to,
               "  The bound holds only while no forgery passes, and a short tag lets some pass.\n");
  }
}

void print_templates(std::FILE* to, const json::array& templates) {
  std::vector<Row> rows;
  for (const json::value& each : templates) {
    rows.push_back({"protection order " + text(each, "/order"),
                    each.at("writes").is_null() ? "over " + grouped(leakage::most_template_writes)
                                                : grouped(number(each, "/writes"))});
  }
  fmt::print(to,
             "\nWrites until templates give away a constant nibble, from the Hamming weights of "
             "values\n");
  print_table(to, rows, 1);
}

}  // namespace

void print_leakage(std::FILE* to, const json::value& result) {
  const json::value& core = result.at("core");
  fmt::print(to, "{} alone, under a fixed key: {} traces of {} cycles and {} flip-flops\n",
             text(core, "/name"), grouped(number(core, "/traces")), text(core, "/samples"),
             grouped(number(core, "/flip_flops")));
  print_campaign(to, core);
  if (has(result, "platform")) {
    fmt::print(to, "\nInside {}, to an observer of the bus, the supply and one buffer: {} writes\n",
               text(result, "/config/protection/scheme"),
               grouped(number(result, "/platform/traces")));
    print_campaign(to, result.at("platform"));
    print_audit(to, result.at("audit"));
  }
  if (has(result, "templates")) {
    print_templates(to, result.at("templates").as_array());
  }
  fmt::print(
      to,
      "\nPower is simulated, as the flip-flops that toggle in a cycle plus noise of {}. Glitches "
      "and\ncoupling are left out, so a pass is evidence, not proof.\n",
      text(result, "/config/leak/noise"));
  if (result.at("interrupted") == true) {
    fmt::print(to, "Interrupted: these are the results so far.\n");
  }
}

}  // namespace memgrove::cli
