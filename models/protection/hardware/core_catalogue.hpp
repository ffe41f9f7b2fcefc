#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protection/hardware/core.hpp"
#include "protection/settings.hpp"

namespace memgrove::protection {

// A kind's name, and the widths of one share on its ports.
struct KindDescription {
  std::string_view name;
  std::size_t key_bits;
  std::size_t data_bits;
};

const KindDescription& describe(CoreKind kind);

struct CoreTiming {
  Cycle latency = 0;   // From the cycle that takes an input to the first that offers its result.
  Cycle interval = 0;  // Between two inputs.

  bool operator==(const CoreTiming&) const = default;
};

// One implementation of a kind of core. Its name is that of its RTL block.
struct CoreDefinition {
  std::string name;
  CoreKind kind;
  // Ascon's is that of a single round.
  CoreTiming timing;
  // For Ascon, how many rounds take no longer than one.
  std::uint64_t rounds_per_step = 0;
  // For Ascon, the timing of 1 to 12 rounds.
  std::vector<CoreTiming> timing_by_rounds{};
  std::size_t shares = 1;
  // The width of random_i: fresh bits in each cycle.
  std::size_t random_bits = 0;

  CoreTiming timing_for(const CoreInput& input) const;
  CoreTiming longest_timing() const {
    return timing_by_rounds.empty() ? timing : timing_by_rounds.back();
  }

  bool operator==(const CoreDefinition&) const = default;
};

// Every core that comes with memgrove.
std::span<const CoreDefinition> core_catalogue();

// A core that memgrove_core added to the build.
struct UserCore {
  std::string name;
  std::vector<CoreKind> kinds;
  // Runs the RTL. It is called when the core is first selected for a kind.
  std::function<CoreDefinition(CoreKind)> measure;
};

void add_user_core(UserCore core);
std::span<const UserCore> user_cores();

// The values of EngineSettings::core: auto, the architectures, then the users' cores.
std::vector<std::string> core_choices();

// The core that the settings choose. Throws InputError if there is none, or it does not answer.
const CoreDefinition& select_core(CoreKind kind, const EngineSettings& engine);

}  // namespace memgrove::protection
