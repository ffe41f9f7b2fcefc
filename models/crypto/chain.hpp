// Modes in which each call of the cipher needs the result of the one before.
//
// Such a mode is written once, as `static void run(auto& chain, const Pass& pass)`, in these verbs:
//   chain.encipher()          The state's value goes through the cipher.
//   chain.encipher_rekeyed()  The same, under the state's key.
//   chain.compute(step)       `step(state)` needs no more than the nonce and the lengths.
//   chain.read(step)          It also reads the input, the associated data or the stored tag.
//   chain.write(step)         It also writes the output.
// A chain may run the steps later, so they capture by value, and which steps there are depends on
// lengths alone. HostChain runs them at once.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstring>

#include "crypto/aes.hpp"

namespace memgrove::crypto {

// One message through a mode. The output may lie over the input.
struct Pass {
  // The input is ciphertext.
  bool opens = false;
  // One block, or none.
  ConstBytes nonce{};
  ConstBytes associated{};
  ConstBytes input{};
  Bytes output{};
  // Gets the tag that the message should have. When opening, it first holds the stored one.
  Bytes tag{};
};

// Blocks are numbers, whose first byte is the most significant.
template <typename Value>
struct ChainState {
  // At first the mode's key.
  Value key = 0;
  Value value = 0;
  // For a mask or a sum that must outlast a call.
  Value kept = 0;
};

// Between a block's bytes in memory and its number, either way.
inline std::uint64_t swap_big_endian(std::uint64_t word) {
  return boost::endian::big_to_native(word);
}

inline __uint128_t swap_big_endian(__uint128_t block) {
  const auto [first, last] = std::bit_cast<std::array<std::uint64_t, 2>>(block);
  static_assert(std::endian::native == std::endian::little);
  return __uint128_t{swap_big_endian(first)} << 64 | swap_big_endian(last);
}

// The block at an offset into a string that goes on with the byte 0x80 and then zeros.
template <typename Value = __uint128_t>
Value padded_block(ConstBytes bytes, std::size_t at = 0) {
  if (at + sizeof(Value) <= bytes.size()) {
    Value whole = 0;
    std::memcpy(&whole, &bytes[at], sizeof whole);
    return swap_big_endian(whole);
  }
  std::array<std::uint8_t, sizeof(Value)> padded{};
  if (at <= bytes.size()) {
    *std::ranges::copy(bytes.subspan(at), padded.begin()).out = 0x80;
  }
  return swap_big_endian(std::bit_cast<Value>(padded));
}

// Stores as much of a block as there is room for.
template <typename Value>
void store_block(Value value, Bytes bytes, std::size_t at = 0) {
  const Value swapped = swap_big_endian(value);
  at + sizeof value <= bytes.size() ? std::memcpy(&bytes[at], &swapped, sizeof value)
                                    : std::memcpy(&bytes[at], &swapped, bytes.size() - at);
}

// AES as a chain's cipher.
class ChainedAes {
 public:
  using Value = __uint128_t;

  explicit ChainedAes(ConstBytes key, Backend backend = best_backend()) : aes_(key, backend) {}

  Value key() const { return padded_block(aes_.encryption_keys().front()); }
  Value encrypt(Value block) const;
  // Under another key, whose schedule is made round by round and not kept.
  Value encrypt(Value other_key, Value block) const;

 private:
  Aes aes_;
};

template <typename Cipher>
class HostChain {
 public:
  using Value = Cipher::Value;
  using State = ChainState<Value>;

  explicit HostChain(const Cipher& cipher, Value key = 0) : cipher_(cipher), state_{key} {}

  void encipher() { state_.value = cipher_.encrypt(state_.value); }
  void encipher_rekeyed() { state_.value = cipher_.encrypt(state_.key, state_.value); }
  void compute(std::invocable<State&> auto step) { step(state_); }
  void read(std::invocable<State&> auto step) { step(state_); }
  void write(std::invocable<State&> auto step) { step(state_); }

 private:
  const Cipher& cipher_;
  State state_;
};

}  // namespace memgrove::crypto
