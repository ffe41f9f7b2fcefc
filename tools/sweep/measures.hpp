// The figures that a sweep takes from each point's results.
#pragma once

#include <array>
#include <boost/json/value.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace memgrove::sweep {

// What a study may ask for.
inline constexpr std::array commands{"run", "cost", "attack", "crash", "leak"};

using Value = std::optional<double>;

// Null unless it is a finite number.
boost::json::value json_of(const Value& value);

struct Measure {
  // How a design's figure follows from those of its points.
  enum class Combined { mean, geometric_mean, least, most };

  std::string_view name;
  std::string_view label;
  std::string_view unit;
  // Whose result it is taken from. A run's has the ratios to its baseline added.
  std::string_view command;
  // A JSON Pointer into that result, unless there is a `compute`.
  std::string_view field;
  Value (*compute)(const boost::json::value& result, std::string_view field) = nullptr;
  Combined combined = Combined::mean;

  Value of(const boost::json::value& result) const;
  // "simulated", "computed" or "synthesised".
  std::string_view source() const;
};

std::span<const Measure> measures();
std::vector<std::string> measure_names();
// Its place in `measures()`.
std::size_t measure_index(std::string_view name);

}  // namespace memgrove::sweep
