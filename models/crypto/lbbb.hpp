#pragma once

#include "crypto/chain.hpp"

namespace memgrove::crypto {

// AES-LBBB (Naito, Sasaki and Sugawara, TCHES 2021): one call for each block of the message and for
// each two of the associated data, each under a key that depends on all before it.
class Lbbb {
 public:
  static void run(auto& chain, const Pass& pass) {
    chain.compute([nonce = pass.nonce](State& state) { state.value = padded_block(nonce); });
    chain.encipher_rekeyed();
    const unsigned flag = (pass.associated.empty() ? 1 : 0) | (pass.input.empty() ? 2 : 0);
    chain.compute([flag](State& state) {
      state.key = next_key(state);
      state.value ^= flag;
    });

    for (std::size_t at = 0; at < pass.associated.size(); at += 2 * block_bytes) {
      chain.encipher_rekeyed();
      chain.read([at, associated = pass.associated](State& state) {
        mark_if_last(state, associated.size() - at, 2 * block_bytes);
        state.key = next_key(state) ^ padded_block(associated, at + block_bytes);
        state.value ^= padded_block(associated, at);
      });
    }

    for (std::size_t at = 0; at < pass.input.size(); at += block_bytes) {
      chain.encipher_rekeyed();
      chain.write([at, opens = pass.opens, input = pass.input, output = pass.output](State& state) {
        mark_if_last(state, input.size() - at, block_bytes);
        const Value given = padded_block(input, at);
        store_block(state.value ^ given, output, at);
        state.key = next_key(state) ^ (opens ? given : padded_block(output, at));
      });
    }

    chain.encipher_rekeyed();
    chain.compute([tag = pass.tag](State& state) { store_block(next_key(state), tag); });
  }

 private:
  using Value = __uint128_t;
  using State = ChainState<Value>;

  // π(KS) ⊕ λ(S), where both multiply by x^8 modulo x^128 + x^7 + x^2 + x + 1.
  static Value next_key(const State& state) {
    const Value sum = state.key ^ state.value;
    const auto top = static_cast<unsigned>(sum >> 120);
    return sum << 8 ^ (top << 7 ^ top << 2 ^ top << 1 ^ top);
  }

  // (S2 ⊕ S3) ‖ S3 ‖ … ‖ S16 ‖ S1
  static Value eta(Value value) {
    const Value rotated = value << 8 | value >> 120;
    return rotated ^ (rotated << 8 & Value{0xff} << 120);
  }

  // η once for a last block that is padded, and twice for one that is not.
  static void mark_if_last(State& state, std::size_t bytes_left, std::size_t whole) {
    if (bytes_left <= whole) {
      state.value = eta(bytes_left < whole ? state.value : eta(state.value));
    }
  }
};

}  // namespace memgrove::crypto
