#pragma once

#include <array>

#include "base/parameters.hpp"
#include "base/units.hpp"

namespace memgrove::sweep {

// What a scheme is built to give. Authenticity is freshness without confidentiality.
enum class Level { none, authenticity, confidentiality, integrity, freshness, automatic };
inline constexpr std::array level_names{"none",      "authenticity", "confidentiality",
                                        "integrity", "freshness",    "auto"};

// Each level includes those before it, except that only a tree gives authenticity.
constexpr bool includes(Level given, Level wanted) {
  return wanted == Level::authenticity ? given == wanted || given == Level::freshness
                                       : given >= wanted;
}

// What a design must meet to be part of the answer.
struct Requirements {
  Level protection = Level::automatic;
  std::uint64_t dpa_order = 0;
  std::optional<std::uint64_t> area{};
  std::optional<std::uint64_t> storage{};  // In `percent_parts`.
  std::optional<Time> recovery{};

  // They refer to this object.
  Parameters parameters() {
    Parameters all;
    all.declare("protection", protection, {level_names.begin(), level_names.end()},
                "The least protection. Auto is the most that any design has.");
    all.declare("dpa_order", dpa_order, Range::count(0, 8), "The least order of DPA protection.");
    all.declare("area", area, Range::count(0, 1'000'000'000'000, "GE"), "The most gates.");
    all.declare("storage", storage,
                Range{Dimension::percentage, 0, 100'000 * percent_parts, "percent"},
                "The most metadata.");
    all.declare("recovery", recovery, Range::duration(0, 10'000'000 * second),
                "The longest recovery from a crash.");
    return all;
  }
};

}  // namespace memgrove::sweep
