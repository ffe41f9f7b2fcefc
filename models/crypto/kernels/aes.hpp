// The modes call these one block at a time. Their calls are independent and short, so the host
// overlaps them without help.
#pragma once

#include "crypto/kernels/common.hpp"

namespace memgrove::crypto::kernels {

template <typename Isa, Direction direction = Direction::encrypt>
Vector aes(const Aes& key, Vector state) {
  const Aes::RoundKeys& keys =
      direction == Direction::encrypt ? key.encryption_keys() : key.decryption_keys();
  state ^= load(keys.front());
#pragma GCC unroll 9
  for (std::size_t round = 1; round < Aes::rounds; ++round) {
    state = Isa::template aes_round<direction>(state, load(keys[round]));
  }
  return Isa::template aes_last_round<direction>(state, load(keys.back()));
}

// Four rounds of AddRoundKey, SubBytes, ShiftRows and MixColumns.
template <typename Isa>
Vector aes4(const std::array<Block, 4>& keys, Vector state) {
  state ^= load(keys.front());
#pragma GCC unroll 3
  for (std::size_t round = 1; round < keys.size(); ++round) {
    state = Isa::template aes_round<Direction::encrypt>(state, load(keys[round]));
  }
  return Isa::template aes_round<Direction::encrypt>(state, Vector{});
}

template <typename Isa, Direction direction>
[[gnu::flatten]] Block aes_block(const Aes& key, const Block& block) {
  return to_block(aes<Isa, direction>(key, Isa::load_fresh(block)));
}

template <typename Isa>
[[gnu::flatten]] Block aes4_block(const std::array<Block, 4>& keys, const Block& block) {
  return to_block(aes4<Isa>(keys, Isa::load_fresh(block)));
}

}  // namespace memgrove::crypto::kernels
