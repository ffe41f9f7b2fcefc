#pragma once

#include <string>
#include <vector>

#include "protection/hardware/core_catalogue.hpp"
#include "protection/modes/mode.hpp"

namespace memgrove::protection {

// The hardware that carries out one mode: its cores, its clock, and which of it runs as RTL.
struct UnitDesign {
  // Throws InputError if a core that the settings choose cannot serve the mode.
  UnitDesign(const Mode& carried_out, const EngineSettings& engine);

  bool uses_rtl() const;
  Time time_of(Cycle cycles) const { return cycles_to_time(cycles, clock); }

  const Mode& mode;
  // By role; null where the mode has no such core.
  std::array<const CoreDefinition*, roles> cores{};
  std::uint64_t clock = 0;
  // The name of the unit's own logic, as an RTL block.
  std::string block;
  bool sequencer_in_rtl = false;
  std::array<bool, roles> core_in_rtl{};
};

// What `engine.rtl` may list.
std::vector<std::string> rtl_choices();

}  // namespace memgrove::protection
