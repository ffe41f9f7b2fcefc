#pragma once

#include "leakage/assessment.hpp"
#include "platforms/leak_settings.hpp"
#include "protection/hardware/core_catalogue.hpp"

namespace memgrove::leakage {

// Assesses one RTL core, alone and under a fixed key. The result does not depend on the threads.
boost::json::object assess_core(const protection::CoreDefinition& core,
                                const platforms::LeakSettings& settings, std::uint64_t seed,
                                const Supervision& supervision);

}  // namespace memgrove::leakage
