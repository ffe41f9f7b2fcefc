#include "crypto/mixers.hpp"

#include "crypto/kernels/table.hpp"

namespace memgrove::crypto {

Block aes4(const std::array<Block, 4>& keys, const Block& block, Backend backend) {
  return kernels_for(backend).aes4(keys, block);
}

std::uint64_t multiply_words(std::uint64_t a, std::uint64_t b, Backend backend) {
  return kernels_for(backend).multiply_words(a, b);
}

}  // namespace memgrove::crypto
