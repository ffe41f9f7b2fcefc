#pragma once

#include <boost/json/object.hpp>

#include "memory/memory_settings.hpp"
#include "protection/recovery/recovery_cost.hpp"

namespace memgrove::platforms {

// At best, for lines in order.
protection::RecoveryCost::Memory streaming_pace(const memory::MemorySettings& device);

// The mean of `recoveries`, which together did `work` in `picoseconds`.
boost::json::object recovery_result(const protection::RecoveryCost& cost,
                                    const protection::RecoveryWork& work, double picoseconds,
                                    std::uint64_t recoveries = 1);

}  // namespace memgrove::platforms
