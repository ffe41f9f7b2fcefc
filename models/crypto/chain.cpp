#include "crypto/chain.hpp"

#include "crypto/kernels/table.hpp"

namespace memgrove::crypto {

ChainedAes::Value ChainedAes::encrypt(Value block) const {
  return padded_block(aes_.encrypt(std::bit_cast<Block>(swap_big_endian(block))));
}

ChainedAes::Value ChainedAes::encrypt(Value other_key, Value block) const {
  return padded_block(aes_.kernels().aes_rekeyed(std::bit_cast<Block>(swap_big_endian(other_key)),
                                                 std::bit_cast<Block>(swap_big_endian(block))));
}

}  // namespace memgrove::crypto
