#pragma once

#include <boost/json/value.hpp>
#include <cstdio>
#include <string>

namespace memgrove::cli {

// Each takes the `hardware` of a result.

// The area of the cipher units, or "unknown".
std::string area_of(const boost::json::value& hardware);

// A row for each block of each kind of unit.
void print_hardware(std::FILE* to, const boost::json::value& hardware);

// The blocks that ran as RTL, with commas between them.
std::string rtl_blocks_of(const boost::json::value& hardware);

}  // namespace memgrove::cli
