#pragma once

#include <memory>

#include "crypto/block.hpp"

struct evp_md_ctx_st;

namespace memgrove::crypto {

// SHA-256 by OpenSSL. It keeps one context, since making one takes longer than hashing a line.
class Sha256 {
 public:
  static constexpr std::size_t chunk_bytes = 64;
  // The least that padding adds to a message.
  static constexpr std::size_t padding_bytes = 9;

  Sha256();

  // The first 16 bytes of the digest.
  Block truncated_hash(ConstBytes message);

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

}  // namespace memgrove::crypto
