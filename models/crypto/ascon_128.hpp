// Ascon-128 v1.2 (Dobraunig, Eichlseder, Mendel and Schläffer), with no associated data. It is not
// the Ascon-AEAD128 of NIST SP 800-232, which has another rate and byte order.
#pragma once

#include <algorithm>

#include "crypto/ascon.hpp"
#include "crypto/block.hpp"

namespace memgrove::crypto {

// One message's way through the duplex, without the permutations, so that a core can do those:
//
//   start, p^12, add_key, then for each whole block: exchange, p^6, and last: finish, p^12, tag.
class AsconDuplex {
 public:
  static constexpr unsigned boundary_rounds = 12;
  static constexpr unsigned block_rounds = 6;
  static constexpr std::size_t rate = word_bytes;

  enum class Direction { encrypt, decrypt };

  AsconDuplex(ConstBytes key, const Block& nonce, Direction direction)
      : state{0x80400c0600000000, word(key.data()), word(&key[rate]), word(nonce.data()),
              word(&nonce[rate])},
        key_{state[1], state[2]},
        decrypts_(direction == Direction::decrypt) {}

  // The 1 separates the message from associated data.
  void add_key() {
    state[3] ^= key_[0];
    state[4] ^= key_[1] ^ 1;
  }

  void exchange(const std::uint8_t* input, std::uint8_t* output) {
    const std::uint64_t taken = word(input);
    boost::endian::store_big_u64(output, state[0] ^ taken);
    state[0] = decrypts_ ? taken : state[0] ^ taken;
  }

  // With the bytes that are left, which are fewer than a block, and may be none.
  void finish(ConstBytes input, Bytes output) {
    const auto shift = [](std::size_t byte) { return 8 * (rate - 1 - byte); };
    for (std::size_t byte = 0; byte < input.size(); ++byte) {
      const std::uint8_t taken = input[byte];
      output[byte] = taken ^ static_cast<std::uint8_t>(state[0] >> shift(byte));
      state[0] ^= std::uint64_t{decrypts_ ? output[byte] : taken} << shift(byte);
    }
    state[0] ^= std::uint64_t{0x80} << shift(input.size());
    state[1] ^= key_[0];
    state[2] ^= key_[1];
  }

  Block tag() const { return join_words(state[3] ^ key_[0], state[4] ^ key_[1]); }

  AsconState state;

 private:
  static std::uint64_t word(const std::uint8_t* bytes) {
    return boost::endian::load_big_u64(bytes);
  }

  std::array<std::uint64_t, 2> key_;
  bool decrypts_;
};

// Messages have any length. Both functions return the tag.
class Ascon128 {
 public:
  static constexpr std::size_t key_bytes = 16;

  explicit Ascon128(ConstBytes key) { std::copy_n(key.begin(), key_bytes, key_.begin()); }

  Block encrypt(const Block& nonce, ConstBytes plain, Bytes cipher) const {
    return run({key_, nonce, AsconDuplex::Direction::encrypt}, plain, cipher);
  }
  Block decrypt(const Block& nonce, ConstBytes cipher, Bytes plain) const {
    return run({key_, nonce, AsconDuplex::Direction::decrypt}, cipher, plain);
  }

 private:
  static Block run(AsconDuplex duplex, ConstBytes input, Bytes output) {
    ascon_permute(duplex.state, AsconDuplex::boundary_rounds);
    duplex.add_key();
    std::size_t at = 0;
    for (; at + AsconDuplex::rate <= input.size(); at += AsconDuplex::rate) {
      duplex.exchange(&input[at], &output[at]);
      ascon_permute(duplex.state, AsconDuplex::block_rounds);
    }
    duplex.finish(input.subspan(at), output.subspan(at));
    ascon_permute(duplex.state, AsconDuplex::boundary_rounds);
    return duplex.tag();
  }

  Block key_{};
};

}  // namespace memgrove::crypto
