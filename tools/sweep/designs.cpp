#include "sweep/designs.hpp"

#include <cmath>
#include <limits>
#include <numeric>
#include <set>

#include "cli/fields.hpp"
#include "protection/catalogue.hpp"
#include "sweep/study.hpp"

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
std::string engine_setting(const boost::json::value& configuration, const std::string& name,
                           const char* otherwise) {
  return cli::has(configuration.at("engine"), name) ? text(configuration, "/engine/" + name)
                                                    : otherwise;
}

void classify(Design& design) {
  const boost::json::value& configuration = design.configuration();
  const auto& scheme = protection::find_scheme(text(configuration, "/protection/scheme"));
  const std::string method = engine_setting(configuration, "method", "real");
  if (scheme.encrypts() && method == "real") {
    design.level = scheme.tree != protection::Tree::none ? Level::freshness
                   : scheme.tagged                       ? Level::integrity
                                                         : Level::confidentiality;
  }
  const std::string masking = engine_setting(configuration, "masking", "none");
  if (masking != "none" && scheme.encrypts()) {
    design.dpa_order = masking == "ti" ? 1 : masking.back() - '0';
  }
  if (scheme.tree == protection::Tree::key) {
    std::vector<std::uint64_t> orders;
    Parameters read;
    read.declare("order", orders, Range::count(1, 8), "");
    read.set("order", text(configuration, "/protection/order"));
    design.dpa_order = std::max(design.dpa_order, std::ranges::min(orders));
  }
  design.family = method + ' ' + masking + ' ' + engine_setting(configuration, "core", "pipelined");
  for (const char* field : {"/protection/scheme", "/protection/counters", "/protection/recovery",
                            "/protection/order"}) {
    design.family += ' ' + text(configuration, field);
  }
}

std::string unmet_by(const Design& design, const Requirements& wanted) {
  const auto exceeds = [&](const char* measure, std::optional<std::uint64_t> limit, double unit) {
    return limit && design.value(measure).value_or(unknown) > static_cast<double>(*limit) / unit;
  };
  if (design.level < wanted.protection) {
    return "protection";
  }
  if (wanted.protection == Level::freshness && design.value("undetected") > 0) {
    return "protection: attacks went undetected";
  }
  if (design.dpa_order < wanted.dpa_order) {
    return "dpa_order";
  }
  if (exceeds("area_ge", wanted.area, 1)) {
    return "area";
  }
  if (exceeds("storage_percent", wanted.storage, 1)) {
    return "storage";
  }
  return exceeds("recovery_ms", wanted.recovery, 1000.0 * microsecond) ? "recovery" : "";
}

std::vector<Design> designs_of(const std::vector<Point>& points) {
  std::vector<Design> designs;
  std::map<std::tuple<bool, std::string, std::string>, std::size_t> places;
  std::set<std::string> inputs;
  for (const Point& point : points) {
    if (point.is_quoted || point.status == Point::Status::skipped) {
      continue;
    }
    const std::size_t place =
        places.try_emplace({point.is_baseline, point.part, point.design}, designs.size())
            .first->second;
    designs.resize(places.size());
    designs[place].points.push_back(&point);
    if (point.values[measure_index("slowdown")] && !point.is_baseline) {
      inputs.insert(point.label(input_axis));
    }
  }
  for (Design& design : designs) {
    // An input that no design could run holds none of them back.
    std::vector<const Point*> usable = design.points;
    std::erase_if(usable, [&](const Point* point) {
      return !inputs.empty() && !inputs.contains(point->label(input_axis));
    });
    design.points = usable.empty() ? design.points : usable;
    combine_points(design);
    design.is_complete = design.slowdowns.size() == inputs.size() &&
                         std::ranges::all_of(design.points, [](const Point* point) {
                           return point->status == Point::Status::ok;
                         });
    if (design.is_complete) {
      classify(design);
    }
  }
  return designs;
}

}  // namespace

const boost::json::value& Design::configuration() const {
  return first().results.at("cost")->at("config");
}

Ranking::Ranking(const std::vector<Point>& points, Requirements wanted)
    : requirements(wanted), speed("verify_ns"), designs(designs_of(points)) {
  std::vector<std::size_t> ranked;
  Level highest = Level::none;
  for (std::size_t index = 0; index < designs.size(); ++index) {
    if (designs[index].is_complete && !designs[index].first().is_baseline) {
      ranked.push_back(index);
      highest = std::max(highest, designs[index].level);
      speed = designs[index].slowdowns.empty() ? speed : "slowdown";
    }
  }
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
