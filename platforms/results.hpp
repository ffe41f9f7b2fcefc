// Results as JSON. docs/results.md describes every field.
#pragma once

#include <boost/json/object.hpp>
#include <chrono>

#include "platforms/platform_settings.hpp"
#include "platforms/source.hpp"

namespace memgrove::platforms {

std::string_view version();

// What every result starts with: `format`, `version`, `command`, `config` and `automatic`.
boost::json::object result_header(std::string_view command, PlatformSettings settings,
                                  const Source* source = nullptr);

// For `host_seconds`.
inline double seconds_since(std::chrono::steady_clock::time_point began) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

// The whole result of `cost`.
boost::json::object cost_result(const PlatformSettings& settings);

}  // namespace memgrove::platforms
