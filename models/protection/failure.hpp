#pragma once

#include <fmt/core.h>

#include <optional>
#include <stdexcept>

#include "base/units.hpp"

namespace memgrove::protection {

// Why an engine stopped serving requests.
class Failure : public std::runtime_error {
 public:
  enum class Kind { integrity, counter_exhausted, memory_error, rtl_error, power_cut };

  // Level 0 is next to the root, and the leaves are at the tree's depth.
  Failure(Kind failed, Address place, std::optional<unsigned> tree_level, Time instant,
          std::string_view detail = {})
      : std::runtime_error(
            fmt::format("{} at address {:#x}{}, time {:.3f} ns{}{}", describe(failed), place,
                        tree_level ? fmt::format(", level {}", *tree_level) : "",
                        to_nanoseconds(instant), detail.empty() ? "" : ": ", detail)),
        kind(failed),
        address(place),
        level(tree_level),
        time(instant) {}

  Kind kind;
  Address address;
  std::optional<unsigned> level;
  Time time;

 private:
  static const char* describe(Kind failed) {
    switch (failed) {
      case Kind::integrity:
        return "integrity failure";
      case Kind::counter_exhausted:
        return "counter exhausted (protection.counter_bits)";
      case Kind::power_cut:
        return "power cut";
      case Kind::rtl_error:
        return "RTL error";
      default:
        return "memory refused an access";
    }
  }
};

}  // namespace memgrove::protection
