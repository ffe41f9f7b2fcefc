#pragma once

#include "leakage/assessment.hpp"
#include "platforms/platform_settings.hpp"

namespace memgrove::leakage {

// The result of `memgrove leak`: of the core that is named or, if none is, of the whole design.
// The latter elaborates SystemC, and so can be done once in a process. Throws InputError.
boost::json::object assess_leakage(const platforms::PlatformSettings& settings,
                                   const std::string& core, const Supervision& supervision);

}  // namespace memgrove::leakage
