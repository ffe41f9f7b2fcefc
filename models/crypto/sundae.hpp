#pragma once

#include "crypto/chain.hpp"

namespace memgrove::crypto {

// SUNDAE (Banik et al., ToSC 2018), over a cipher with blocks of 64 or 128 bits: a CBC-MAC whose
// tag then starts a key stream. The tag is thus an input of decryption, and cannot be truncated.
// A nonce is the first block of the associated data.
class Sundae {
 public:
  // `flags` are added to the first byte of the initial block.
  template <typename Chain>
  static void run(Chain& chain, const Pass& pass, std::uint8_t flags = 0) {
    using Value = Chain::Value;
    if (pass.opens && !pass.input.empty()) {
      chain.read([tag = pass.tag](auto& state) { state.value = padded_block<Value>(tag); });
      add_key_stream(chain, pass);
    }

    flags |= pass.nonce.empty() && pass.associated.empty() ? 0 : 0x80;
    flags |= pass.input.empty() ? 0 : 0x40;
    chain.compute([flags](auto& state) { state.value = Value{flags} << 8 * (sizeof(Value) - 1); });
    chain.encipher();
    if (!pass.nonce.empty()) {
      chain.compute(absorb<Value>(pass.nonce, 0, pass.associated.empty()));
      chain.encipher();
    }
    for (const ConstBytes bytes : {pass.associated, pass.opens ? pass.output : pass.input}) {
      for (std::size_t at = 0; at < bytes.size(); at += sizeof(Value)) {
        chain.read(absorb<Value>(bytes, at, at + sizeof(Value) >= bytes.size()));
        chain.encipher();
      }
    }
    chain.compute([tag = pass.tag](auto& state) { store_block(state.value, tag); });

    if (!pass.opens) {
      add_key_stream(chain, pass);
    }
  }

  // Times x modulo x^16 + x^5 + x^3 + x + 1, on 16 cells: bytes, or nibbles in a block of 64 bits.
  template <typename Value>
  static constexpr Value doubled(Value value) {
    constexpr unsigned cell = sizeof value / 2;
    const Value top = value >> 15 * cell;
    return value << cell ^ top << 5 * cell ^ top << 3 * cell ^ top << cell ^ top;
  }

 private:
  // The last block is multiplied by 2 if it is padded, and else by 4.
  template <typename Value>
  static auto absorb(ConstBytes bytes, std::size_t at, bool is_last) {
    return [=](ChainState<Value>& state) {
      state.value ^= padded_block<Value>(bytes, at);
      if (is_last) {
        state.value =
            doubled(bytes.size() - at < sizeof(Value) ? state.value : doubled(state.value));
      }
    };
  }

  template <typename Chain>
  static void add_key_stream(Chain& chain, const Pass& pass) {
    using Value = Chain::Value;
    for (std::size_t at = 0; at < pass.input.size(); at += sizeof(Value)) {
      chain.encipher();
      chain.write([at, input = pass.input, output = pass.output](auto& state) {
        store_block(state.value ^ padded_block<Value>(input, at), output, at);
      });
    }
  }
};

// The designers' SUNDAE-GIFT, whose nonce has 0, 8, 12 or 16 bytes. Throws InputError for a bad
// length, as does the next.
void sundae_gift(ConstBytes key, const Pass& pass);
// SUNDAE over PRESENT-80, as in its paper. It has no nonce, and a tag of 8 bytes.
void sundae_present(ConstBytes key, const Pass& pass);

}  // namespace memgrove::crypto
