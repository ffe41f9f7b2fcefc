// AES-CMAC (RFC 4493) for the nodes of a nonce tree, over the nonce and then the counters.

#include "protection/catalogue.hpp"
#include "protection/modes/aes_key.hpp"
#include "protection/modes/chained_mode.hpp"
#include "protection/modes/modes.hpp"

namespace memgrove::protection {
namespace {

using crypto::block_bytes;
using crypto::padded_block;

struct Cmac {
  static void run(auto& chain, const crypto::Pass& pass) {
    chain.encipher();  // Of zero, for the mask of the last block.
    chain.compute([pass](auto& state) {
      state.kept = doubled(state.value);
      state.value = padded_block(pass.nonce);
    });
    chain.encipher();
    for (std::size_t at = 0; at < pass.associated.size(); at += block_bytes) {
      chain.read([pass, at](auto& state) {
        const bool is_last = at + block_bytes == pass.associated.size();
        state.value ^= padded_block(pass.associated, at) ^ (is_last ? state.kept : 0);
      });
      chain.encipher();
    }
    chain.compute([pass](auto& state) { crypto::store_block(state.value, pass.tag); });
  }
};

std::unique_ptr<Mode> make_cmac(KeyStore& keys, std::size_t /*message_bytes*/) {
  return std::make_unique<Chained<Cmac>>("cmac", keys);
}

[[maybe_unused]] const bool registered = [] {
  add_mode({.name = "cmac",
            .make = make_cmac,
            .takes = ModeDefinition::Takes::nonce_and_data,
            .encrypts = false,
            .block_bytes = block_bytes,
            .tag_bytes = block_bytes});
  add_scheme({.name = "ocb-cmac",
              .summary = "Nonce tree with Flat-OCB-m and AES-CMAC",
              .tree = Tree::nonce,
              .leaf_mode = make_flat_ocb_m,
              .node_mode = make_cmac,
              .counters = Counters::plain});
  return true;
}();

}  // namespace
}  // namespace memgrove::protection
