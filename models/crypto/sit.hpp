// The modes of the SGX-style integrity tree, as the ELM paper generalises them. This is not
// Intel's bit layout. A tag is 8 bytes, followed here by zeros.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "crypto/aes.hpp"

namespace memgrove::crypto {

// A Carter-Wegman MAC over 8-byte words. The key is K ‖ H, and the tag is the first 8 bytes of
// E_K(N), plus ⨁ M[j]·H[j] in GF(2^64). H may be longer than a message.
class SitMac {
 public:
  struct Key {
    Aes aes;
    std::vector<std::uint64_t> hash_words;

    std::size_t longest_message() const { return hash_words.size() * word_bytes; }
  };

  static constexpr std::size_t key_bytes(std::size_t message_bytes) {
    return Aes::key_bytes + message_bytes;
  }

  explicit SitMac(ConstBytes key, Backend backend = best_backend());

  Block tag(const Block& nonce, ConstBytes message) const;

  // The caller compares `old_tag` with the stored tag.
  TagPair verify_and_update(const Block& old_nonce, ConstBytes old_message, const Block& new_nonce,
                            ConstBytes new_message) const;

  // Adds the change to `old_tag`. The result is right in as many bytes as `old_tag` is.
  Block update(const Block& old_nonce, ConstBytes old_message, const Block& old_tag,
               const Block& new_nonce, ConstBytes new_message) const;

 private:
  Key key_;
};

// Counter mode, then SitMac of the ciphertext. The key is Ke ‖ K ‖ H. The block at byte offset o
// is XORed with E_Ke((address + o) ‖ counter), where the nonce is address ‖ counter.
class SitAe {
 public:
  struct Key {
    SitMac::Key mac;
    Aes aes;
  };

  static constexpr std::size_t key_bytes(std::size_t message_bytes) {
    return Aes::key_bytes + SitMac::key_bytes(message_bytes);
  }

  explicit SitAe(ConstBytes key, Backend backend = best_backend());

  // Returns the tag.
  Block encrypt(const Block& nonce, ConstBytes plain, Bytes cipher) const;

  // Returns the tag that the message should have. Trust `plain` only if it does.
  Block decrypt(const Block& nonce, ConstBytes cipher, Bytes plain) const;

 private:
  Key key_;
};

}  // namespace memgrove::crypto
