#pragma once

#include "sweep/points.hpp"

namespace memgrove::sweep {

// A paper's figures beside ours, with the errors. `quote` is an entry of `quoted` in sweep.json.
boost::json::object quote_summary(const boost::json::value& quote,
                                  const std::vector<Point>& points);

}  // namespace memgrove::sweep
