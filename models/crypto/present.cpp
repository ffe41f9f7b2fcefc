#include "crypto/present.hpp"

#include "crypto/lengths.hpp"

namespace memgrove::crypto {
namespace {

constexpr std::array<std::uint64_t, 16> sbox{0xc, 0x5, 0x6, 0xb, 0x9, 0x0, 0xa, 0xd,
                                             0x3, 0xe, 0xf, 0x8, 0x4, 0x7, 0x1, 0x2};

}  // namespace

Present::Present(ConstBytes key) {
  // The key register's first 64 bits, and its last 16.
  Value upper = boost::endian::load_big_u64(checked_key(key, key_bytes).data());
  Value lower = boost::endian::load_big_u16(&key[word_bytes]);
  for (unsigned round = 1; round <= round_keys_.size(); ++round) {
    round_keys_[round - 1] = upper;
    const Value rotated = upper << 61 | lower << 45 | upper >> 19;
    lower = (upper >> 3 ^ round << 15) & 0xffff;
    upper = (sbox[rotated >> 60] << 60 | (rotated << 4) >> 4) ^ round >> 1;
  }
}

Present::Value Present::encrypt(Value block) const {
  for (unsigned round = 0; round < rounds; ++round) {
    const Value keyed = block ^ round_keys_[round];
    block = 0;
    for (unsigned bit = 0; bit < 64; ++bit) {
      block |= (sbox[keyed >> (bit / 4 * 4) & 0xf] >> bit % 4 & 1) << (bit / 4 + bit % 4 * 16);
    }
  }
  return block ^ round_keys_.back();
}

}  // namespace memgrove::crypto
