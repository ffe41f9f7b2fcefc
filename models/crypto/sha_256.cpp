#include "crypto/sha_256.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <stdexcept>

namespace memgrove::crypto {
namespace {

void require(bool succeeded) {
  if (!succeeded) {
    throw std::runtime_error("OpenSSL could not compute SHA-256");
  }
}

}  // namespace

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  require(context_ && EVP_DigestInit_ex2(context_.get(), EVP_sha256(), nullptr) == 1);
}

Block Sha256::truncated_hash(ConstBytes message) {
  std::array<std::uint8_t, 2 * block_bytes> digest;
  require(EVP_DigestInit_ex2(context_.get(), nullptr, nullptr) == 1 &&
          EVP_DigestUpdate(context_.get(), message.data(), message.size()) == 1 &&
          EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr) == 1);
  Block first;
  std::copy_n(digest.begin(), first.size(), first.begin());
  return first;
}

}  // namespace memgrove::crypto
