#pragma once

#include <boost/json/object.hpp>

#include "memory/memory_settings.hpp"
#include "protection/recovery/recovery_cost.hpp"

namespace memgrove::platforms {

// In closed form and in picoseconds, with the device's pace for lines in order.
double recovery_time(const protection::RecoveryCost& cost, const protection::RecoveryWork& work,
                     const memory::MemorySettings& device);

// The mean of `recoveries`, which together did `work` in `picoseconds`.
boost::json::object recovery_result(const protection::RecoveryCost& cost,
                                    const protection::RecoveryWork& work, double picoseconds,
                                    std::uint64_t recoveries = 1);

}  // namespace memgrove::platforms
