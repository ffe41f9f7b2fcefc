#include "crypto/gift.hpp"

#include <algorithm>
#include <bit>

#include "crypto/lengths.hpp"

namespace memgrove::crypto {

Gift::Gift(ConstBytes key) {
  checked_key(key, key_bytes);
  std::array<std::uint16_t, 8> words{};
  for (std::size_t i = 0; i < words.size(); ++i) {
    words[i] = boost::endian::load_big_u16(&key[2 * i]);
  }
  const auto pair = [&words](std::size_t i) {
    return std::uint32_t{words[i]} << 16 | words[i + 1];
  };
  std::uint32_t constant = 0;
  for (Slices& round_key : round_keys_) {
    constant = (constant << 1 & 0x3f) | ((1 ^ constant >> 5 ^ constant >> 4) & 1);
    round_key = {0, pair(6), pair(2), 0x8000'0000 ^ constant};
    std::ranges::rotate(words, words.end() - 2);
    words[0] = std::rotr(words[0], 2);
    words[1] = std::rotr(words[1], 12);
  }
}

Gift::Value Gift::encrypt(Value block) const {
  constexpr std::array<std::uint8_t, 16> sbox{0x1, 0xa, 0x4, 0xc, 0x6, 0xf, 0x3, 0x9,
                                              0x2, 0xd, 0xb, 0x7, 0x5, 0x0, 0x8, 0xe};
  Slices state{};
  for (unsigned slice = 0; slice < state.size(); ++slice) {
    state[slice] = static_cast<std::uint32_t>(block >> (96 - 32 * slice));
  }
  for (Slices next : round_keys_) {
    for (unsigned bit = 0; bit < 32; ++bit) {
      unsigned nibble = 0;
      for (unsigned slice = 0; slice < state.size(); ++slice) {
        nibble |= (state[slice] >> bit & 1) << slice;
      }
      for (unsigned slice = 0; slice < state.size(); ++slice) {
        next[slice] ^= (sbox[nibble] >> slice & 1U) << (bit / 4 + 8 * ((3 * bit + slice) % 4));
      }
    }
    state = next;
  }
  for (const std::uint32_t slice : state) {
    block = block << 32 | slice;
  }
  return block;
}

}  // namespace memgrove::crypto
