// The whole results of `attack` and `crash` for one design. Each builds a platform, which SystemC
// allows once in a process. The settings have been resolved. They throw InputError.
#pragma once

#include "platforms/trials/workload.hpp"

namespace memgrove::platforms {

// May be empty. Hears of the trials so far, and ends the campaign by returning false.
using Heartbeat = std::function<bool(std::uint64_t)>;

boost::json::object attack_result(const PlatformSettings& settings, const Workload& workload,
                                  const Heartbeat& heartbeat = {});

// It is approximately timed, whatever the settings say.
boost::json::object crash_result(const PlatformSettings& settings, const Workload& workload,
                                 const Heartbeat& heartbeat = {});

}  // namespace memgrove::platforms
