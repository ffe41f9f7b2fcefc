#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "protection/hardware/core.hpp"
#include "protection/settings.hpp"

namespace memgrove::protection {

struct CoreTiming {
  Cycle latency = 0;   // From the cycle that takes an input to the first that offers its result.
  Cycle interval = 0;  // Between two inputs.

  bool operator==(const CoreTiming&) const = default;
};

// One implementation of a kind of core. Its name is that of its RTL block.
struct CoreDefinition {
  std::string name;
  CoreKind kind;
  // Ascon takes the latency for each `rounds_per_step` rounds of a permutation, or part of them.
  CoreTiming timing;
  std::uint64_t rounds_per_step = 0;

  CoreTiming timing_for(const CoreInput& input) const;
};

// Every core that comes with memgrove.
std::span<const CoreDefinition> core_catalogue();

// The core that the settings choose.
const CoreDefinition& select_core(CoreKind kind, const EngineSettings& engine);

}  // namespace memgrove::protection
