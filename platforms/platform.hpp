#pragma once

#include <boost/json/object.hpp>
#include <functional>

#include "base/interruption.hpp"
#include "engine/statistics.hpp"
#include "platforms/platform_settings.hpp"
#include "platforms/source.hpp"

namespace memgrove::platforms {

// A simulation's contact with the process that runs it.
struct Surroundings {
  os::Host& host;
  std::function<void(const std::string&)> warn{};
  // Hears of the instructions or requests done so far. Returning false ends the run.
  std::function<bool(std::uint64_t)> heartbeat{};
  // Where to write each measured request, if anywhere.
  std::filesystem::path request_csv{};
  std::filesystem::path timeline{};
  // In place of those, these hear of each measured request, and that those so far were not measured
  // after all.
  std::function<void(const engine::RequestRecord&)> observer{};
  std::function<void()> measuring_begins{};
  // Stands in for the heartbeat while the run waits for more of a trace.
  InterruptCheck is_interrupted{};
};

// Builds the platform, runs it to its end and returns the result. SystemC allows that once in a
// process. The settings have been resolved. Throws InputError, and Interrupted if no record of a
// trace has come by then.
boost::json::object simulate(PlatformSettings settings, const Source& source,
                             const Surroundings& surroundings);

}  // namespace memgrove::platforms
