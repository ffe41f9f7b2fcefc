// Blocks and words as the numbers that hardware has on its ports.
#pragma once

#include <algorithm>

#include "crypto/ascon.hpp"
#include "crypto/block.hpp"
#include "protection/hardware/core.hpp"

namespace memgrove::protection {

constexpr std::uint64_t low(Wide value) {
  return static_cast<std::uint64_t>(value);
}

constexpr std::uint64_t high(Wide value) {
  return low(value >> 64);
}

constexpr Wide join(std::uint64_t upper, std::uint64_t lower) {
  return Wide{upper} << 64 | lower;
}

// The first 16 bytes.
inline Wide to_wide(ConstBytes bytes) {
  return join(boost::endian::load_big_u64(bytes.data()),
              boost::endian::load_big_u64(&bytes[crypto::word_bytes]));
}

inline crypto::Block to_block(Wide value) {
  return crypto::join_words(high(value), low(value));
}

constexpr CoreData to_core_data(const crypto::AsconState& x) {
  return {join(x[1], x[0]), join(x[3], x[2]), x[4]};
}

constexpr crypto::AsconState to_ascon_state(const CoreData& data) {
  return {low(data[0]), high(data[0]), low(data[1]), high(data[1]), low(data[2])};
}

inline Wide block_at(ConstBytes message, std::size_t block) {
  return to_wide(message.subspan(block * crypto::block_bytes));
}

inline void put_block(Bytes message, std::size_t block, Wide value) {
  std::ranges::copy(to_block(value), &message[block * crypto::block_bytes]);
}

inline std::uint64_t word_at(ConstBytes message, std::size_t word) {
  return boost::endian::load_big_u64(&message[word * crypto::word_bytes]);
}

inline void put_word(Bytes message, std::size_t word, std::uint64_t value) {
  boost::endian::store_big_u64(&message[word * crypto::word_bytes], value);
}

}  // namespace memgrove::protection
