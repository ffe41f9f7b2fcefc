#include "cli/leak_table.hpp"

#include <fmt/core.h>

#include "cli/fields.hpp"
#include "cli/table.hpp"

namespace memgrove::cli {
namespace {

namespace json = boost::json;

// The traces from which on something has held without a break.
template <typename Holds>
std::string since(const json::value& campaign, Holds holds) {
  const json::array& history = campaign.at("history").as_array();
  const auto last_without = std::find_if_not(history.rbegin(), history.rend(), holds);
  return grouped(number(*last_without.base(), "/traces"));
}

std::string key_verdict(const json::value& campaign) {
  if (campaign.at("key_bytes").is_null()) {
    return "not attacked, as this is no block cipher";
  }
  const double recovered = number(campaign, "/key_bytes_recovered");
  std::string verdict = fmt::format("{} of {} bytes", recovered, text(campaign, "/key_bytes"));
  if (recovered == number(campaign, "/key_bytes")) {
    return verdict + ", from " +
           since(campaign,
                 [&](const json::value& point) {
                   return number(point, "/key_bytes_recovered") == recovered;
                 }) +
           " traces";
  }
  verdict += fmt::format(", at a rank of 2^{:.0f}", number(campaign, "/rank_bits"));
  if (number(campaign, "/key_bytes_modelled") < number(campaign, "/key_bytes")) {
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
                     leaks(campaign) ? "leaks from " + since(campaign, leaks) + " traces"
                                     : fmt::format("below the threshold of {:.1f}", threshold))});
  }
  rows.push_back({"key", key_verdict(campaign)});
  print_table(to, rows);
}

}  // namespace

void print_leakage(std::FILE* to, const json::value& result) {
  const json::value& core = result.at("core");
  fmt::print(to, "{} alone, under a fixed key: {} traces of {} cycles and {} flip-flops\n",
             text(core, "/name"), grouped(number(core, "/traces")), text(core, "/samples"),
             grouped(number(core, "/flip_flops")));
  print_campaign(to, core);
  fmt::print(
      to,
      "\nPower is simulated, as the flip-flops that toggle in a cycle plus noise of {}. Glitches "
      "and\ncoupling are left out, so a pass is evidence, not proof.\n",
      text(result, "/config/leak/noise"));
}

}  // namespace memgrove::cli
