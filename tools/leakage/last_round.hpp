#pragma once

#include <array>
#include <functional>
#include <optional>

#include "leakage/traces.hpp"

namespace memgrove::leakage {

// How a cipher's output follows, part by part, from the state before its last S-box layer and from
// its last key. A part is small enough to guess.
struct LastRound {
  static constexpr std::size_t most_parts = 16;
  using Parts = std::array<std::uint16_t, most_parts>;

  std::size_t parts;
  unsigned part_bits;
  // By part: from an output with the key taken off, to the state before the layer.
  std::vector<std::vector<std::uint16_t>> undo;
  // An output as the key was added to it.
  std::function<Parts(Wide output, std::uint64_t tweak)> keyed;
  // An output in the bit order of what `undo` gives, for a register that holds both in turn.
  std::function<Parts(Wide output)> overwriting;
  std::function<Parts(const protection::CoreKey&)> last_key;

  std::size_t guesses() const { return std::size_t{1} << part_bits; }
};

// Empty for a core that is no block cipher. PRINCE and QARMA are taken to encrypt.
std::optional<LastRound> last_round_of(protection::CoreKind kind);

}  // namespace memgrove::leakage
