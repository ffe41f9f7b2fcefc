#include "sweep/designs.hpp"

#include <cmath>
#include <limits>
#include <numeric>
#include <set>

#include "protection/catalogue.hpp"
#include "sweep/study.hpp"
#include "terminal/fields.hpp"

namespace memgrove::sweep {
namespace {

using cli::text;
using Combined = Measure::Combined;
using Numbers = std::vector<double>;

constexpr double unknown = std::numeric_limits<double>::infinity();

double combine(const Numbers& numbers, Combined how) {
  const auto [least, most] = std::ranges::minmax(numbers);
  const auto count = static_cast<double>(numbers.size());
  if (how == Combined::least || how == Combined::most || least == most) {
    return how == Combined::least ? least : most;
  }
  const auto add_logarithm = [](double sum, double number) { return sum + std::log(number); };
  return how == Combined::mean
             ? std::accumulate(numbers.begin(), numbers.end(), 0.0) / count
             : std::exp(std::accumulate(numbers.begin(), numbers.end(), 0.0, add_logarithm) /
                        count);
}

// First over the seeds of each input, and then over the inputs.
void combine_points(Design& design) {
  std::map<std::string, std::vector<const Point*>> by_input;
  for (const Point* point : design.points) {
    by_input[point->label(input_axis)].push_back(point);
  }
  for (std::size_t index = 0; index < measures().size(); ++index) {
    const Measure& measure = measures()[index];
    Numbers of_inputs;
    for (const auto& [input, points] : by_input) {
      Numbers of_seeds;
      for (const Point* point : points) {
        if (point->values[index]) {
          of_seeds.push_back(*point->values[index]);
        }
      }
      if (of_seeds.empty()) {
        continue;
      }
      of_inputs.push_back(combine(of_seeds, measure.combined == Combined::geometric_mean
                                                ? Combined::mean
                                                : measure.combined));
      if (measure.name == "slowdown") {
        const auto [least, most] = std::ranges::minmax(of_seeds);
        design.slowdowns[input] = {of_inputs.back(), least, most};
      }
    }
    design.values.push_back(of_inputs.empty() ? Value() : combine(of_inputs, measure.combined));
  }
}

// A result of an earlier release may lack it.
std::string setting(const boost::json::value& configuration, std::string_view pointer,
                    const char* otherwise) {
  boost::system::error_code error;
  return configuration.find_pointer(pointer, error) != nullptr ? text(configuration, pointer)
                                                               : otherwise;
}

// Of the design's core, as far as it was assessed.
std::uint64_t orders_without_leakage(const Design& design) {
  std::uint64_t clean = std::numeric_limits<std::uint64_t>::max();
  for (const Point* point : design.points) {
    if (const auto leak = point->results.find("leak"); leak != point->results.end()) {
      const boost::json::array& largest = leak->second->at_pointer("/core/max_t").as_array();
      const auto* first_leak = std::ranges::find_if(largest, [&](const boost::json::value& t) {
        return cli::number(t, "") > cli::number(*leak->second, "/core/threshold");
      });
      clean = std::min<std::uint64_t>(clean, first_leak - largest.begin());
    }
  }
  return clean;
}

// The most protection that no simulated attack has disproved, with the power on or off.
Level level_observed(const Design& design) {
  Level level = Level::freshness;
  for (const Point* point : design.points) {
    for (const auto& [command, result] : point->results) {
      if (!cli::has(*result, "attacks")) {
        continue;
      }
      for (const boost::json::value& attack : result->at("attacks").as_array()) {
        // Old ciphertext under a new tag is a forgery like any other.
        const std::string kind = text(attack, "/kind");
        const bool replays = kind.starts_with("replay") && kind != "replay-leaf";
        if (cli::number(attack, "/undetected") > 0) {
          level = std::min(level, replays ? Level::integrity : Level::confidentiality);
        }
      }
    }
  }
  return level;
}

void classify(Design& design) {
  const boost::json::value& configuration = design.configuration();
  const auto& scheme = protection::find_scheme(text(configuration, "/protection/scheme"));
  const std::string method = setting(configuration, "/engine/method", "real");
  if (scheme.protects() && !scheme.encrypts() && method == "real") {
    design.level = Level::authenticity;
  } else if (scheme.encrypts() && method == "real") {
    design.level = scheme.tree != protection::Tree::none ? Level::freshness
                   : scheme.tagged                       ? Level::integrity
                                                         : Level::confidentiality;
  }
  const std::string masking = setting(configuration, "/engine/masking", "none");
  if (masking != "none" && scheme.encrypts()) {
    design.dpa_order = std::min<std::uint64_t>(
        masking == "ti" ? 1 : std::stoul(masking.substr(std::size("dom") - 1)),
        orders_without_leakage(design));
  }
  if (scheme.tree == protection::Tree::key) {
    // Its cipher is never masked, so only its own order counts.
    std::vector<std::uint64_t> orders;
    Parameters read;
    read.declare("order", orders, Range::count(1, 8), "");
    read.set("order", text(configuration, "/protection/order"));
    design.dpa_order = std::ranges::min(orders);
  }
  design.family =
      method + ' ' + masking + ' ' + setting(configuration, "/engine/core", "pipelined");
  for (const char* field : {"/protection/scheme", "/protection/counters", "/protection/recovery",
                            "/protection/order", "/protection/leaf_check"}) {
    design.family += ' ' + setting(configuration, field, "");
  }
}

std::string unmet_by(const Design& design, const Requirements& wanted) {
  const auto exceeds = [&](const char* measure, std::optional<std::uint64_t> limit, double unit) {
    return limit && design.value(measure).value_or(unknown) > static_cast<double>(*limit) / unit;
  };
  if (!includes(design.level, wanted.protection)) {
    return "protection";
  }
  if (!includes(level_observed(design), wanted.protection)) {
    return "protection: attacks went undetected";
  }
  if (design.dpa_order < wanted.dpa_order) {
    return "dpa_order";
  }
  if (exceeds("area_ge", wanted.area, 1)) {
    return "area";
  }
  if (exceeds("storage_percent", wanted.storage, percent_parts)) {
    return "storage";
  }
  return exceeds("recovery_ms", wanted.recovery, 1000.0 * microsecond) ? "recovery" : "";
}

bool takes_part(const Point& point) {
  return !point.is_quoted && point.status != Point::Status::skipped;
}

std::set<std::string> inputs_of(const std::vector<Point>& points, bool with_failures) {
  std::set<std::string> inputs;
  for (const Point& point : points) {
    if (takes_part(point) && !point.is_baseline && !point.label(input_axis).empty() &&
        (with_failures || point.status != Point::Status::failed)) {
      inputs.insert(point.label(input_axis));
    }
  }
  return inputs;
}

std::set<std::string> failed_for_all(const std::vector<Point>& points) {
  const std::set<std::string> usable = inputs_of(points, false);
  std::set<std::string> failed = inputs_of(points, true);
  std::erase_if(failed,
                [&](const auto& input) { return usable.empty() || usable.contains(input); });
  return failed;
}

std::string why_unranked(const Design& design, const std::set<std::string>& inputs) {
  for (const Point* point : design.points) {
    if (point->status != Point::Status::ok) {
      return point->status == Point::Status::failed ? "a point failed" : "a point has yet to run";
    }
  }
  for (const std::string& input : inputs) {
    if (std::ranges::none_of(
            design.points, [&](const Point* point) { return point->label(input_axis) == input; })) {
      return "it has no run of " + input + ", which others have";
    }
  }
  return "";
}

using Repeat = std::pair<std::string, std::string>;

// Which of its design's points this is: the input, and the seed.
Repeat repeat_of(const Point& point) {
  return {point.label(input_axis), point.label(seed_axis)};
}

// Means over different seeds do not compare. Parts may have seeds of their own.
void unrank_for_missing_seeds(std::vector<Design>& designs) {
  std::map<std::string, std::set<Repeat>> by_part;
  for (const Design& design : designs) {
    for (const Point* point : design.points) {
      by_part[point->part].insert(repeat_of(*point));
    }
  }
  for (Design& design : designs) {
    if (!design.is_complete() || design.first().is_baseline) {
      continue;
    }
    std::set<Repeat> missing = by_part[design.first().part];
    for (const Point* point : design.points) {
      missing.erase(repeat_of(*point));
    }
    if (!missing.empty()) {
      design.unranked = "it lacks seed " + missing.begin()->second + ", which others have";
    }
  }
}

std::vector<Design> designs_of(const std::vector<Point>& points,
                               const std::set<std::string>& failed_inputs) {
  std::vector<Design> designs;
  std::map<std::tuple<bool, std::string, std::string>, std::size_t> places;
  for (const Point& point : points) {
    if (takes_part(point) && !failed_inputs.contains(point.label(input_axis))) {
      const std::size_t place =
          places.try_emplace({point.is_baseline, point.part, point.design}, designs.size())
              .first->second;
      designs.resize(places.size());
      designs[place].points.push_back(&point);
    }
  }
  const std::set<std::string> inputs = inputs_of(points, false);
  for (Design& design : designs) {
    combine_points(design);
    design.unranked = why_unranked(design, inputs);
    if (design.is_complete()) {
      classify(design);
    }
  }
  unrank_for_missing_seeds(designs);
  return designs;
}

// Slowdowns compare only over the same baselines: a slower machine has less of it.
std::string_view measure_of_speed(const std::vector<Design>& designs,
                                  const std::vector<std::size_t>& ranked) {
  std::string_view speed = "verify_ns";
  std::map<Repeat, std::string> baselines;
  for (const std::size_t index : ranked) {
    speed = designs[index].slowdowns.empty() ? speed : "slowdown";
    for (const Point* point : designs[index].points) {
      if (baselines.try_emplace(repeat_of(*point), point->baseline).first->second !=
          point->baseline) {
        return "sim_time_ns";
      }
    }
  }
  return speed;
}

}  // namespace

const boost::json::value& Design::configuration() const {
  return first().results.at("cost")->at("config");
}

Ranking::Ranking(const std::vector<Point>& points, Requirements wanted)
    : requirements(wanted),
      failed_inputs(failed_for_all(points)),
      designs(designs_of(points, failed_inputs)) {
  std::vector<std::size_t> ranked;
  Level highest = Level::none;
  for (std::size_t index = 0; index < designs.size(); ++index) {
    if (designs[index].is_complete() && !designs[index].first().is_baseline) {
      ranked.push_back(index);
      highest = std::max(highest, designs[index].level);
    }
  }
  speed = measure_of_speed(designs, ranked);
  requirements.protection = wanted.protection == Level::automatic ? highest : wanted.protection;

  std::vector<std::array<double, 3>> costs;
  costs.reserve(designs.size());
  for (const Design& design : designs) {
    costs.push_back({design.value(speed).value_or(unknown),
                     design.value("area_ge").value_or(unknown),
                     design.value("storage_percent").value_or(unknown)});
  }
  std::ranges::sort(ranked, {}, [&](std::size_t index) { return std::pair(costs[index], index); });
  std::map<std::string, std::size_t> best;
  for (const std::size_t index : ranked) {
    Design& design = designs[index];
    design.unmet = unmet_by(design, requirements);
    std::size_t& holder = best.try_emplace(design.family, index).first->second;
    if (!design.unmet.empty()) {
      continue;
    }
    holder = designs[holder].unmet.empty() ? holder : index;
    meeting.push_back(index);
    if (std::ranges::none_of(front, [&](std::size_t other) {
          return costs[other] != costs[index] &&
                 std::ranges::equal(costs[other], costs[index], std::less_equal());
        })) {
      front.push_back(index);
    }
  }
  std::ranges::copy_if(ranked, std::back_inserter(best_of_each_family),
                       [&](std::size_t index) { return best.at(designs[index].family) == index; });
}

}  // namespace memgrove::sweep
