#pragma once

#include <bit>

#include "leakage/last_round.hpp"

namespace memgrove::leakage {

// A register that holds two values in turn, of which one part of the last key decides how far apart
// they are; and the sample in which it does.
struct Target {
  enum class Kind {
    // The state before the last layer, and then a part of the output.
    state_then_output,
    // That state of the block before, and then of this one.
    state_then_state,
    // The layer's result, and then a part of the output.
    result_then_output,
    // Two parts of the layer's result. What shows is the XOR of their keys.
    result_then_result
  };

  std::size_t part = 0;
  Kind kind = Kind::state_then_output;
  std::size_t other = 0;
  std::size_t sample = 0;
  // As found on the open copy.
  double correlation = 0;

  // The right guess.
  std::uint16_t secret(const LastRound::Parts& key) const {
    return kind == Kind::result_then_result ? key[part] ^ key[other] : key[part];
  }
};

// An observation, cut into parts.
struct Known {
  Known(const LastRound& round, const Observation& seen)
      : keyed(round.keyed(seen.output, seen.tweak)),
        previous(round.keyed(seen.previous, seen.tweak)),
        overwriting(round.overwriting(seen.output)) {}

  LastRound::Parts keyed;
  LastRound::Parts previous;
  LastRound::Parts overwriting;
};

// Calls `use` with a function from a guess to the bits that would then toggle.
template <typename Use>
void with_toggles(const LastRound& round, const Target& target, const Known& known, Use use) {
  const std::uint16_t* undo = round.undo[target.part].data();
  const std::size_t own = known.keyed[target.part];
  if (target.kind == Target::Kind::state_then_output) {
    const std::uint16_t next = known.overwriting[target.other];
    use([=](std::size_t guess) -> std::uint16_t { return undo[own ^ guess] ^ next; });
  } else if (target.kind == Target::Kind::state_then_state) {
    const std::size_t before = known.previous[target.part];
    use([=](std::size_t guess) -> std::uint16_t {
      return undo[own ^ guess] ^ undo[before ^ guess];
    });
  } else {
    const auto both = static_cast<std::uint16_t>(own ^ known.keyed[target.other]);
    use([=](std::size_t guess) -> std::uint16_t {
      return both ^ static_cast<std::uint16_t>(guess);
    });
  }
}

// Where a design's power shows each part of the last key.
struct LeakModel {
  // One for each part, and each after any that it builds on.
  std::vector<Target> targets;
  // How many of them stood out from chance.
  std::size_t found = 0;
};

// A key adds structure of its own to the power, so the open copy is run with several.
inline constexpr std::size_t open_copy_keys = 4;

// Finds the best target for each part on an open copy of the design: one whose keys are known, with
// no noise and with any masks at zero. There is a group for each key.
LeakModel profile(const LastRound& round, const std::vector<Traces>& groups);

}  // namespace memgrove::leakage
