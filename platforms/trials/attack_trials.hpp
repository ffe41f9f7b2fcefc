#pragma once

#include <map>

#include "platforms/trials/bench.hpp"

namespace memgrove::platforms {

// The trials of one attack, each on a new machine, and their outcomes as the witness saw them.
class AttackTrials {
 public:
  AttackTrials(Bench& bench, probes::Attack attack) : bench_(bench), attack_(attack) {}

  void while_running();
  void while_power_is_off();
  void as_scripted(const probes::TamperSettings& script);

  boost::json::object result() const;

 private:
  struct Outcomes {
    std::uint64_t detected = 0;
    std::uint64_t harmless = 0;
    std::uint64_t undetected = 0;
    // What followed an alarm.
    std::uint64_t locked = 0;
    std::uint64_t resumed = 0;
    std::uint64_t destroyed_leaves = 0;
    std::uint64_t located_leaves = 0;
    std::uint64_t unreported_lines = 0;

    Outcomes& operator+=(const Outcomes& other);
    boost::json::object result() const;
  };

  probes::Tamperer::Target write_twice();
  void warm_cache(std::uint64_t victim, const probes::Tamperer::Plan& plan);
  void strike_and_read(const probes::Tamperer::Plan& plan, const Requests& requests);
  Outcomes classify() const;
  void respond(Outcomes& outcomes);

  Bench& bench_;
  probes::Attack attack_;
  Outcomes all_;
  std::map<unsigned, Outcomes> by_level_;
};

}  // namespace memgrove::platforms
