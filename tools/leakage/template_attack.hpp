#pragma once

#include <cstdint>
#include <optional>

#include "protection/hardware/core.hpp"

namespace memgrove::leakage {

inline constexpr std::uint64_t most_template_writes = 50'000;

// MEAS's own weakness (its section 4.2): a nibble of plaintext that stays the same while its key
// changes. With each write the attacker sees the Hamming weights of the key's nibble, of the first
// S-box's output and of each of the order - 1 masks, under Gaussian noise, and has perfect
// templates.
//
// Returns after how many writes the attacker is 90 % sure, and right, for half of the 16 nibbles,
// if that is within the limit. `cipher` is PRINCE or QARMA.
std::optional<std::uint64_t> writes_to_learn_a_nibble(protection::CoreKind cipher, unsigned order,
                                                      std::uint64_t noise, std::uint64_t seed);

}  // namespace memgrove::leakage
