#pragma once

#include <set>

#include "sweep/points.hpp"
#include "sweep/requirements.hpp"

namespace memgrove::sweep {

// The points that differ only in their input and seed.
struct Design {
  struct Spread {
    double mean = 0;
    double least = 0;
    double most = 0;
  };

  bool is_complete() const { return unranked.empty(); }
  const Point& first() const { return *points.front(); }
  // As resolved. Only for a complete design.
  const boost::json::value& configuration() const;
  Value value(std::string_view measure) const { return values[measure_index(measure)]; }

  std::vector<const Point*> points;
  // Why it cannot be ranked, such as a missing result. The rest holds only if there is no reason.
  std::string unranked;
  std::vector<Value> values;
  std::map<std::string, Spread> slowdowns;  // By input, over the seeds.
  Level level = Level::none;
  std::uint64_t dpa_order = 0;
  // The same for designs that differ only in sizes, such as arity.
  std::string family;
  // The requirement that it fails, if any.
  std::string unmet;
};

// Which of the designs to build. The lists index `designs`, fastest first.
struct Ranking {
  // Points that are skipped, or are there to be set beside a paper's figures, take no part.
  Ranking(const std::vector<Point>& points, Requirements wanted);

  Requirements requirements;
  // The measure of speed: slowdown, or run time if the designs' machines differ, or with no runs
  // the time to verify.
  std::string_view speed;
  // Those on which every design failed, and which therefore do not count.
  std::set<std::string> failed_inputs;
  std::vector<Design> designs;
  std::vector<std::size_t> meeting;
  // Those of `meeting` that no other of them beats in speed, area and storage at once.
  std::vector<std::size_t> front;
  std::vector<std::size_t> best_of_each_family;
};

}  // namespace memgrove::sweep
