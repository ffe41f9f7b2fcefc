#pragma once

#include "leakage/assessment.hpp"
#include "platforms/platform_settings.hpp"

namespace memgrove::leakage {

// Assesses the engine while it serves writes to one leaf, as an observer sees it: the memory bus,
// the supply of all cipher units, and the plaintext. `core` is the one that enciphers leaves. This
// elaborates SystemC.
boost::json::object assess_platform(const platforms::PlatformSettings& settings,
                                    const protection::CoreDefinition& core,
                                    const Supervision& supervision);

}  // namespace memgrove::leakage
