#pragma once

#include "protection/hardware/unit_design.hpp"

namespace memgrove::protection {

// The clock of a unit and its cores, in hertz. `engine.clock` is that of a stage of one AES round,
// and a unit's is slower or faster by the ratio of its longest synthesised path to that stage's.
std::uint64_t unit_clock(const UnitDesign& design, const EngineSettings& engine);

}  // namespace memgrove::protection
