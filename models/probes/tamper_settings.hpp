#pragma once

#include "base/parameters.hpp"
#include "base/units.hpp"

namespace memgrove::probes {

// One attack, as a platform describes it.
struct TamperSettings {
  std::string kind = "none";
  Address address = 0;
  std::optional<std::uint64_t> level{};
  Time at = 10 * microsecond;
  Time since = 0;

  void declare(Parameters& parameters);

  bool is_set() const { return kind != "none"; }
};

}  // namespace memgrove::probes
