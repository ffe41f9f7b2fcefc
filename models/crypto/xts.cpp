#include "crypto/xts.hpp"

#include <cstring>

#include "crypto/lengths.hpp"

namespace memgrove::crypto {

Xts::Xts(ConstBytes key, Backend backend)
    : data_(checked_key(key, key_bytes).first(Aes::key_bytes), backend),
      tweak_(key.last(Aes::key_bytes), backend) {}

void Xts::encrypt(const Block& tweak, ConstBytes plain, Bytes cipher) const {
  apply(&Aes::encrypt, tweak, plain, cipher);
}

void Xts::decrypt(const Block& tweak, ConstBytes cipher, Bytes plain) const {
  apply(&Aes::decrypt, tweak, cipher, plain);
}

Block Xts::next_mask(const Block& mask) {
  static_assert(std::endian::native == std::endian::little);
  const auto value = std::bit_cast<__uint128_t>(mask);
  return std::bit_cast<Block>(value << 1 ^ (value >> 127) * 0x87);
}

void Xts::apply(Block (Aes::*direction)(const Block&) const, const Block& tweak, ConstBytes from,
                Bytes to) const {
  check_messages(from, to, block_bytes);
  Block mask = tweak_.encrypt(tweak);
  for (std::size_t at = 0; at < from.size(); at += block_bytes, mask = next_mask(mask)) {
    Block block;
    std::memcpy(block.data(), &from[at], block_bytes);
    block = xor_blocks((data_.*direction)(xor_blocks(block, mask)), mask);
    std::memcpy(&to[at], block.data(), block_bytes);
  }
}

}  // namespace memgrove::crypto
