// Reading a result, by JSON Pointers such as "/requests/reads".
#pragma once

#include <boost/json/value.hpp>
#include <string>

namespace memgrove::cli {

bool has(const boost::json::value& result, std::string_view key);
// Null reads as zero.
double number(const boost::json::value& result, std::string_view pointer);
std::string text(const boost::json::value& result, std::string_view pointer);
std::string size(const boost::json::value& result, std::string_view pointer);

// Such as "elm2 over 256MiB: arity 8, depth 8, 64B leaves, plain counters (aged)".
std::string design_of(const boost::json::value& result);

// Of a run.
double bytes_moved(const boost::json::value& run);
bool succeeded(const boost::json::value& run);
std::string ending_of(const boost::json::value& run);
// `slowdown`, `traffic_ratio`, `device_traffic_ratio` and `same_output`, or an `error` if the two
// did not do the same work.
boost::json::object ratios_of(const boost::json::value& run, const boost::json::value& baseline);
// Lines that a reader needs so as not to mistake its figures.
std::string caveats_of(const boost::json::value& run);

}  // namespace memgrove::cli
