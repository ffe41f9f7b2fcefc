#pragma once

#include "sweep/points.hpp"
#include "sweep/requirements.hpp"

namespace memgrove::sweep {

// Every number in a report, as docs/reports.md describes them. `quoted` is as in sweep.json.
boost::json::object summarise(const std::vector<Point>& points, const Requirements& requirements,
                              const boost::json::array& quoted);

}  // namespace memgrove::sweep
