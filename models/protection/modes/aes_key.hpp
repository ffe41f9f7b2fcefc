#pragma once

#include "crypto/aes.hpp"
#include "protection/hardware/wide.hpp"

namespace memgrove::protection {

// What an engine works out once from an AES key, and keeps in registers.
struct AesKey {
  // From the first 16 bytes.
  explicit AesKey(ConstBytes bytes) {
    const crypto::Aes aes(bytes.first(crypto::Aes::key_bytes));
    key = {to_wide(bytes), to_wide(aes.encryption_keys().back())};
    l = to_wide(aes.encrypt({}));
  }

  CoreInput encrypt(Wide block) const { return {key, {block}}; }
  CoreInput decrypt(Wide block) const { return {key, {block}, 0, true}; }

  CoreKey key{};
  Wide l = 0;  // The encryption of zero.
};

// Times x in GF(2^128).
constexpr Wide doubled(Wide value) {
  return value << 1 ^ (value >> 127) * 0x87;
}

}  // namespace memgrove::protection
