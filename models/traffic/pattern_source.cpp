#include "traffic/pattern_source.hpp"

#include <fmt/core.h>

namespace memgrove::traffic {

PatternSource::PatternSource(const Pattern& pattern, const TrafficSettings& settings,
                             std::uint64_t seed)
    : pattern_(pattern),
      settings_(settings),
      places_(*settings.footprint / settings.request_size),
      addresses_(seed, Stream::traffic_addresses) {}

bool PatternSource::next(trace::Request& request) {
  if (made_ == settings_.requests) {
    return false;
  }
  const std::uint64_t place = pattern_.sequential ? made_ % places_ : random_place();
  ++made_;
  request = {place * settings_.request_size, static_cast<std::uint32_t>(settings_.request_size),
             *settings_.write_every != 0 && made_ % *settings_.write_every == 0};
  return true;
}

std::uint64_t PatternSource::random_place() {
  if (settings_.skew == TrafficSettings::uniform) {
    return addresses_.below(places_);
  }
  std::uint64_t first = 0;
  for (std::uint64_t count = places_; count > 1;) {
    const std::uint64_t lower = count - count / 2;
    const bool goes_lower = addresses_.below(100) < settings_.skew;
    first += goes_lower ? 0 : lower;
    count = goes_lower ? lower : count / 2;
  }
  return first;
}

std::string PatternSource::position() const {
  return fmt::format("{} traffic: request {}", pattern_.name, made_);
}

}  // namespace memgrove::traffic
