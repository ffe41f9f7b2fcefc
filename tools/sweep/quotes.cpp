#include "sweep/quotes.hpp"

#include <cmath>

#include "sweep/study.hpp"
#include "terminal/fields.hpp"

namespace memgrove::sweep {
namespace {

namespace json = boost::json;
using cli::number;
using cli::text;

std::string label_of(const Point& point) {
  const std::string input = point.label(input_axis);
  return input.empty() ? point.design : point.design + ", " + input;
}

// Our figure for each point of a quote.
std::vector<std::pair<const Point*, Value>> ours_for(const json::value& quote,
                                                     const std::vector<Point>& points) {
  std::vector<std::pair<const Point*, Value>> ours;
  const json::array& over = quote.at("over").as_array();
  for (const json::value& index : quote.at("points").as_array()) {
    const std::size_t measure = measure_index(text(quote, "/measure"));
    const Point& point = points.at(index.to_number<std::size_t>());
    Value value = point.values[measure];
    if (!over.empty()) {
      const Value base = points.at(over.at(ours.size()).to_number<std::size_t>()).values[measure];
      value = value && base > 0 ? Value(*value / *base) : Value();
    }
    if (value) {
      value =
          text(quote, "/as") == "saving" ? 100 * (1 - *value) : *value * number(quote, "/scale");
    }
    ours.emplace_back(&point, value);
  }
  const std::string take = text(quote, "/take");
  if (take.empty() || ours.empty()) {
    return ours;
  }
  // A missing value sorts first, and then nothing can be said of either end.
  const auto [least, most] =
      std::ranges::minmax(ours, {}, [](const auto& own) { return own.second; });
  auto taken = take == "least" || !least.second ? least : most;
  if (const std::string of = text(quote, "/of"); !of.empty() && taken.second) {
    taken.second = taken.first->values[measure_index(of)];
  }
  return {taken};
}

}  // namespace

json::object quote_summary(const json::value& quote, const std::vector<Point>& points) {
  json::array rows;
  Value worst;
  std::size_t equal = 0;
  const json::array& values = quote.at("values").as_array();
  const auto ours = ours_for(quote, points);
  for (std::size_t row = 0; row < ours.size(); ++row) {
    const auto& [point, own] = ours[row];
    const double theirs = number(values.at(row), "");
    const Value error = own && theirs != 0 ? Value(100 * (*own - theirs) / theirs) : Value();
    const bool is_equal = error && std::abs(*error) < 1e-9;
    equal += is_equal ? 1 : 0;
    worst = error && (!worst || std::abs(*error) > std::abs(*worst)) ? error : worst;
    rows.push_back({{"label", label_of(*point)},
                    {"axes", point->axes},
                    {"scheme", point->scheme()},
                    {"ours", json_of(own)},
                    {"theirs", values[row]},
                    {"error_percent", is_equal ? json::value(0.0) : json_of(error)}});
  }
  return {
      {"title", quote.at("title")},
      {"unit", quote.at("unit")},
      {"explanation", quote.at("explanation")},
      {"along", quote.at("along")},
      {"missing", quote.at("missing")},
      {"source", ours.empty() ? "" : measures()[measure_index(text(quote, "/measure"))].source()},
      {"rows", rows},
      {"equal", equal},
      {"largest_error_percent", equal == rows.size() && equal > 0 ? 0.0 : json_of(worst)}};
}

}  // namespace memgrove::sweep
