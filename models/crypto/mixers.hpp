// The two small functions from which modes make offsets and hashes.
#pragma once

#include "crypto/backend.hpp"
#include "crypto/block.hpp"

namespace memgrove::crypto {

// Four rounds of AddRoundKey, SubBytes, ShiftRows and MixColumns.
Block aes4(const std::array<Block, 4>& keys, const Block& block, Backend backend = best_backend());

// In GF(2^64), modulo x^64 + x^4 + x^3 + x + 1.
std::uint64_t multiply_words(std::uint64_t a, std::uint64_t b, Backend backend = best_backend());

}  // namespace memgrove::crypto
