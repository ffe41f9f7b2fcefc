#pragma once

#include <utility>
#include <vector>

#include "leakage/tapped_core.hpp"
#include "rtl/cosim/verilated_units.hpp"
#include "rtl/verilated/toggle_counter.hpp"

namespace memgrove::leakage {

// An engine's RTL units, with a probe on the supply that they share.
class ProbedUnits : public rtl::VerilatedUnits {
 public:
  struct Call {
    protection::CoreInput input;
    protection::Wide output;
    std::size_t cycle;  // In `supply`: the one in which the output left the core.
  };

  ProbedUnits(std::uint64_t seed, rtl::Randomness masks) : VerilatedUnits(seed) {
    randomness = masks;
  }

  // The instant of each cycle of each unit, and its toggles.
  std::vector<std::pair<Time, unsigned>> supply;
  // Of the cores that encipher leaves.
  std::vector<Call> calls;

 private:
  void watch(const rtl::ClockDomain& domain, const std::string& instance,
             protection::UnitParts& parts) override {
    parts.clock = [this, clock = parts.clock, toggles = rtl::ToggleCounter(domain.flip_flops())](
                      Time now, Time period) mutable {
      clock(now, period);
      supply.emplace_back(now, toggles.count());
    };
    if (instance.starts_with(protection::unit_names[std::size_t(protection::Unit::leaf)])) {
      auto& cipher = parts.cores[static_cast<std::size_t>(protection::Role::cipher)];
      cipher = std::make_unique<TappedCore>(std::move(cipher),
                                            [this](const auto& input, const auto& output) {
                                              calls.push_back({input, output[0], supply.size()});
                                            });
    }
  }
};

}  // namespace memgrove::leakage
