#pragma once

#include "base/random.hpp"
#include "trace/trace.hpp"
#include "traffic/traffic_settings.hpp"

namespace memgrove::traffic {

// Generated traffic. It has no timestamps and no data.
class PatternSource : public trace::RequestSource {
 public:
  // The settings have been resolved for this pattern.
  PatternSource(const Pattern& pattern, const TrafficSettings& settings, std::uint64_t seed);

  bool next(trace::Request& request) override;
  std::string position() const override;

 private:
  std::uint64_t random_place();

  Pattern pattern_;
  TrafficSettings settings_;
  std::uint64_t places_;
  Random addresses_;
  std::uint64_t made_ = 0;
};

}  // namespace memgrove::traffic
