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

// ShiftRows moves nothing in a block of four equal columns, so a last round does SubWord.
template <typename Isa>
Vector next_round_key(Vector key, std::uint32_t constant) {
  using Columns = std::uint32_t __attribute__((vector_size(block_bytes)));
  using Cells = std::uint8_t __attribute__((vector_size(block_bytes)));
  const auto cells = reinterpret_cast<Cells>(key);
  const Cells rotated = __builtin_shufflevector(cells, cells, 13, 14, 15, 12, 13, 14, 15, 12, 13,
                                                14, 15, 12, 13, 14, 15, 12);
  auto sums = reinterpret_cast<Columns>(key);
  sums ^= __builtin_shufflevector(Columns{}, sums, 0, 4, 5, 6);
  sums ^= __builtin_shufflevector(Columns{}, sums, 0, 1, 4, 5);
  sums ^= boost::endian::native_to_little(constant);
  return reinterpret_cast<Vector>(sums) ^ Isa::template aes_last_round<Direction::encrypt>(
                                              reinterpret_cast<Vector>(rotated), Vector{});
}

// Encrypts under a key that is used once.
template <typename Isa>
[[gnu::flatten]] Block aes_rekeyed(const Block& key, const Block& block) {
  constexpr std::array<std::uint8_t, Aes::rounds> constants{1, 2, 4, 8, 16, 32, 64, 128, 27, 54};
  Vector round_key = Isa::load_fresh(key);
  Vector state = Isa::load_fresh(block) ^ round_key;
#pragma GCC unroll 9
  for (std::size_t round = 1; round < Aes::rounds; ++round) {
    round_key = next_round_key<Isa>(round_key, constants[round - 1]);
    state = Isa::template aes_round<Direction::encrypt>(state, round_key);
  }
  round_key = next_round_key<Isa>(round_key, constants.back());
  return to_block(Isa::template aes_last_round<Direction::encrypt>(state, round_key));
}

template <typename Isa>
[[gnu::flatten]] Block aes4_block(const std::array<Block, 4>& keys, const Block& block) {
  return to_block(aes4<Isa>(keys, Isa::load_fresh(block)));
}

}  // namespace memgrove::crypto::kernels
