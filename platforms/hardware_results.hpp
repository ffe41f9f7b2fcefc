#pragma once

#include <boost/json/object.hpp>

#include "protection/inventory.hpp"

namespace memgrove::platforms {

// The units of a design with their clocks and blocks, and the sums of their synthesised figures.
boost::json::object hardware_result(const protection::Inventory& inventory);

}  // namespace memgrove::platforms
