// The modes for a device with one AES core. Leaves and nodes share the key: their nonces differ in
// the address.

#include "crypto/lbbb.hpp"
#include "crypto/sundae.hpp"
#include "protection/modes/chained_mode.hpp"
#include "protection/modes/modes.hpp"

namespace memgrove::protection {

std::unique_ptr<Mode> make_sundae(KeyStore& keys, std::size_t /*message_bytes*/) {
  return std::make_unique<Chained<crypto::Sundae>>("sundae-aes", keys,
                                                   ChainedMode::Associated::replaces_nonce);
}

std::unique_ptr<Mode> make_lbbb(KeyStore& keys, std::size_t /*message_bytes*/) {
  return std::make_unique<Chained<crypto::Lbbb>>("aes-lbbb", keys);
}

}  // namespace memgrove::protection
