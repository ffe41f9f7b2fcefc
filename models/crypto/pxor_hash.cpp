#include "crypto/pxor_hash.hpp"

#include <algorithm>

#include "crypto/kernels/table.hpp"
#include "crypto/lengths.hpp"

namespace memgrove::crypto {

PxorHash::PxorHash(ConstBytes key, Backend backend) : aes_(key, backend), l_(aes_.encrypt({})) {}

Block PxorHash::hash(ConstBytes data, std::uint64_t blocks_before) const {
  check_message(data, block_bytes);
  Block sum{};
  for (std::size_t at = 0; at < data.size(); at += block_bytes) {
    Block block;
    std::copy_n(&data[at], block_bytes, block.begin());
    sum = xor_blocks(sum, term(blocks_before + at / block_bytes + 1, block));
  }
  return sum;
}

Block PxorHash::term(std::uint64_t index, const Block& data) const {
  return aes_.kernels().pxor_hash_term(aes_, l_, index, data);
}

}  // namespace memgrove::crypto
