#pragma once

#include "crypto/aes.hpp"

namespace memgrove::crypto {

// XTS-AES-128 (IEEE 1619) on whole blocks. The key is the data key, and then the tweak key.
class Xts {
 public:
  static constexpr std::size_t key_bytes = 2 * Aes::key_bytes;

  explicit Xts(ConstBytes key, Backend backend = best_backend());

  void encrypt(const Block& tweak, ConstBytes plain, Bytes cipher) const;
  void decrypt(const Block& tweak, ConstBytes cipher, Bytes plain) const;

  // The mask of the block after: times x, with the block as a little-endian integer.
  static Block next_mask(const Block& mask);

 private:
  void apply(Block (Aes::*direction)(const Block&) const, const Block& tweak, ConstBytes from,
             Bytes to) const;

  Aes data_;
  Aes tweak_;
};

}  // namespace memgrove::crypto
