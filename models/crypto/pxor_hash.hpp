#pragma once

#include <cstddef>
#include <cstdint>

#include "crypto/aes.hpp"

namespace memgrove::crypto {

// Crystalor's recovery tag: ⨁ E_K(D[i] ⊕ i·L), with L = E_K(0) and i from 1.
class PxorHash {
 public:
  static constexpr std::size_t key_bytes = Aes::key_bytes;

  explicit PxorHash(ConstBytes key, Backend backend = best_backend());

  // The terms of `data`, which comes after `blocks_before` others.
  Block hash(ConstBytes data, std::uint64_t blocks_before = 0) const;

  // One term of the sum, at any index. To replace a block, add its old term and its new one.
  Block term(std::uint64_t index, const Block& data) const;

 private:
  Aes aes_;
  Block l_;
};

}  // namespace memgrove::crypto
