#include "sweep/summary.hpp"

#include <cstdlib>
#include <set>

#include "sweep/designs.hpp"
#include "sweep/quotes.hpp"
#include "sweep/study.hpp"
#include "terminal/fields.hpp"

namespace memgrove::sweep {
namespace {

namespace json = boost::json;
using cli::has;
using cli::number;
using cli::text;

// More would not be legible in one figure.
constexpr std::size_t most_featured = 16;

json::array array_of(const std::vector<Value>& values) {
  json::array array;
  for (const Value& value : values) {
    array.push_back(json_of(value));
  }
  return array;
}

std::string name_of(const Point& point) {
  return point.part.empty() ? point.design : point.part + ": " + point.design;
}

json::object point_summary(const Point& point) {
  return {{"name", name_of(point)},
          {"axes", point.axes},
          {"scheme", point.scheme()},
          {"status", Point::status_names.at(static_cast<std::size_t>(point.status))},
          {"reason", point.reason},
          {"job", point.job},
          {"command", point.command},
          {"values", array_of(point.values)}};
}

json::object design_summary(const Design& design) {
  json::object summary{{"name", name_of(design.first())},
                       {"baseline", design.first().is_baseline},
                       {"complete", design.is_complete()},
                       {"unranked", design.unranked}};
  if (!design.is_complete()) {
    return summary;
  }
  json::object slowdowns;
  double spread = 0;
  for (const auto& [input, own] : design.slowdowns) {
    slowdowns[input] = {{"mean", own.mean}, {"least", own.least}, {"most", own.most}};
    spread = std::max(spread, 100 * (own.most - own.least) / own.mean);
  }
  const json::value& configuration = design.configuration();
  summary.insert({{"scheme", configuration.at_pointer("/protection/scheme")},
                  {"counters", configuration.at_pointer("/protection/counters")},
                  {"protection", level_names.at(static_cast<std::size_t>(design.level))},
                  {"dpa_order", design.dpa_order},
                  {"unmet", design.unmet},
                  {"values", array_of(design.values)},
                  {"slowdowns", slowdowns},
                  {"spread_percent", spread},
                  {"command", design.first().command}});
  return summary;
}

void add_counts(json::value& sum, const json::value& counts,
                std::initializer_list<const char*> keys) {
  json::object& totals = sum.is_null() ? sum.emplace_object() : sum.as_object();
  for (const char* key : keys) {
    const double before = totals.contains(key) ? totals[key].as_double() : 0;
    totals[key] = before + number(counts.at(key), "");
  }
}

// Trials are summed over the seeds. Leakage is that of the first.
json::object feature(const Design& design, std::size_t index) {
  json::object attacks;
  json::value crashes;
  std::set<const json::value*> seen;
  for (const Point* point : design.points) {
    for (const auto& [command, result] : point->results) {
      if (!has(*result, "attacks") || !seen.insert(result.get()).second) {
        continue;
      }
      for (const json::value& attack : result->at("attacks").as_array()) {
        add_counts(attacks[text(attack, "/kind") + (command == "crash" ? ", power off" : "")],
                   attack, {"trials", "detected", "harmless", "undetected"});
      }
      if (command == "crash") {
        add_counts(crashes, *result, {"trials", "recovered", "lost_writes", "torn_lines"});
      }
    }
  }
  const auto leak = design.first().results.find("leak");
  json::value leakage;
  if (leak != design.first().results.end()) {
    leakage = {
        {"core", leak->second->at("core")},
        {"platform", has(*leak->second, "platform") ? leak->second->at("platform") : nullptr}};
  }
  return {{"design", index},
          {"description", cli::design_of(*design.first().results.at("cost"))},
          {"config", design.configuration()},
          {"attacks", attacks},
          {"crashes", crashes},
          {"leak", leakage}};
}

// Unprotected memory, if all share one, and then the best of each family.
std::vector<std::size_t> featured_in(const Ranking& ranking) {
  std::vector<std::size_t> featured;
  for (const bool meets : {true, false}) {
    std::ranges::copy_if(
        ranking.best_of_each_family, std::back_inserter(featured),
        [&](std::size_t index) { return ranking.designs[index].unmet.empty() == meets; });
  }
  featured.resize(std::min(featured.size(), most_featured));
  const auto is_baseline = [](const Design& design) { return design.first().is_baseline; };
  const auto baseline = std::ranges::find_if(ranking.designs, is_baseline);
  if (!featured.empty() && std::ranges::count_if(ranking.designs, is_baseline) == 1 &&
      baseline->is_complete() &&
      baseline->points.size() == ranking.designs[featured.front()].points.size()) {
    featured.insert(featured.begin(), baseline - ranking.designs.begin());
  }
  return featured;
}

bool differ_only_in(const Point& one, const Point& other, std::string_view axis) {
  return one.part == other.part && std::ranges::all_of(one.axes, [&](const auto& own) {
           return own.key() == axis || !names_design(own.key()) ||
                  own.value().as_string() == other.label(own.key());
         });
}

// Each featured design's speed as one axis varies, and the others stay.
json::value sensitivity_to(const std::string& axis, const Ranking& ranking,
                           const std::vector<std::size_t>& featured) {
  json::array labels;
  for (const Design& design : ranking.designs) {
    const json::value label(design.first().label(axis));
    if (!label.as_string().empty() && !std::ranges::contains(labels, label)) {
      labels.push_back(label);
    }
  }
  const auto by_number = [](const json::value& label) {
    return std::strtod(label.as_string().c_str(), nullptr);
  };
  if (std::ranges::all_of(labels, [](const json::value& label) {
        return label.as_string().find_first_not_of("0123456789") == json::string::npos;
      })) {
    std::ranges::sort(labels, {}, by_number);
  }
  json::array series;
  for (const std::size_t index : featured) {
    const Design& centre = ranking.designs[index];
    json::object values;
    for (const Design& other : ranking.designs) {
      if (other.is_complete() && !other.first().is_baseline && other.family == centre.family &&
          differ_only_in(centre.first(), other.first(), axis)) {
        values[other.first().label(axis)] = json_of(other.value(ranking.speed));
      }
    }
    if (values.size() > 1 && !centre.first().is_baseline) {
      series.push_back(
          {{"design", index}, {"own", centre.first().label(axis)}, {"values", values}});
    }
  }
  return series.empty() ? json::value()
                        : json::value{{"axis", axis}, {"labels", labels}, {"series", series}};
}

template <typename Items, typename Describe>
json::array list_of(const Items& items, const Describe& describe) {
  json::array list;
  for (const auto& item : items) {
    if (json::value described = describe(item); !described.is_null()) {
      list.push_back(std::move(described));
    }
  }
  return list;
}

}  // namespace

json::object summarise(const std::vector<Point>& points, const Requirements& requirements,
                       const json::array& quoted) {
  Ranking ranking(points, requirements);
  const std::vector<std::size_t> featured = featured_in(ranking);
  const std::vector<std::string> axes = axes_of(points);
  json::object summary;
  json::object& required = summary["require"].emplace_object();
  const Parameters parameters = ranking.requirements.parameters();
  for (const Parameter& parameter : parameters.all()) {
    if (parameter.text() != "auto" &&
        (parameter.key != "dpa_order" || requirements.dpa_order > 0)) {
      required[parameter.key] = parameter.text();
    }
  }
  summary["failed_inputs"] =
      json::array(ranking.failed_inputs.begin(), ranking.failed_inputs.end());
  summary["speed"] = ranking.speed;
  summary["measures"] = list_of(measures(), [](const Measure& measure) {
    return json::object{{"name", measure.name},
                        {"label", measure.label},
                        {"unit", measure.unit},
                        {"source", measure.source()}};
  });
  summary["axes"] = json::array(axes.begin(), axes.end());
  summary["points"] = list_of(points, point_summary);
  summary["designs"] = list_of(ranking.designs, design_summary);
  summary["meeting"] = json::array(ranking.meeting.begin(), ranking.meeting.end());
  summary["front"] = json::array(ranking.front.begin(), ranking.front.end());
  summary["featured"] =
      list_of(featured, [&](std::size_t index) { return feature(ranking.designs[index], index); });
  summary["sensitivity"] = list_of(axes, [&](const std::string& axis) {
    return names_design(axis) ? sensitivity_to(axis, ranking, featured) : json::value();
  });
  summary["quoted"] =
      list_of(quoted, [&](const json::value& quote) { return quote_summary(quote, points); });
  return summary;
}

}  // namespace memgrove::sweep
