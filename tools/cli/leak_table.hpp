#pragma once

#include <boost/json/value.hpp>
#include <cstdio>

namespace memgrove::cli {

void print_leakage(std::FILE* to, const boost::json::value& result);

}  // namespace memgrove::cli
