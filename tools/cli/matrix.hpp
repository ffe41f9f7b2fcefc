// What `attack` and `crash` share.
#pragma once

#include <boost/json/value.hpp>

#include "cli/invocation.hpp"
#include "platforms/trials/campaigns.hpp"
#include "platforms/trials/line_up.hpp"
#include "terminal/table.hpp"

namespace memgrove::cli {

using Campaign = decltype(platforms::attack_result);

// Runs the campaign on each design, prints and saves the result, and returns the exit status. That
// result is the platform's own design's, with every design's `name` and result in `designs`.
int run_matrix(const Invocation& invocation, platforms::Recoveries recoveries, Campaign& campaign,
               void (&print)(std::FILE* to, const boost::json::value& result));

// A row for each design: its name, and then its `cells` or its error.
std::vector<Row> design_rows(const boost::json::value& result, Row heading,
                             const std::function<Row(const boost::json::value&)>& cells);

// Such as "caught" or "4 MISSED", for a design's trials of one kind.
std::string verdict_on(const boost::json::value& design, const std::string& kind);
// Those that any design has, in order.
Row attack_kinds(const boost::json::value& result);

}  // namespace memgrove::cli
