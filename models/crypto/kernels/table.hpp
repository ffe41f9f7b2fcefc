// What a backend provides. The public classes check lengths and then make one call through this
// table; nothing behind it checks or dispatches again.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "crypto/aes.hpp"
#include "crypto/flat_ocb.hpp"
#include "crypto/meas.hpp"
#include "crypto/prince.hpp"
#include "crypto/pxor_mac.hpp"
#include "crypto/qarma.hpp"
#include "crypto/sit.hpp"

namespace memgrove::crypto {

template <typename Key>
struct AeKernels {
  Block (*encrypt)(const Key&, const Block& nonce, ConstBytes plain, std::uint8_t* cipher);
  Block (*decrypt)(const Key&, const Block& nonce, ConstBytes cipher, std::uint8_t* plain);
};

// The bytes from `begin` to `end` of the node that starts at `address`, `input` and `output`.
struct MeasJob {
  Meas::Rounds rounds;
  const Block& key;
  Address address;
  const std::uint8_t* input;
  std::uint8_t* output;
  std::size_t begin;
  std::size_t end;
};

struct MeasKernels {
  void (*encrypt_node)(const MeasJob&);
  void (*decrypt_node)(const MeasJob&);
  Block (*encrypt_leaf)(const MeasJob&);
  Block (*decrypt_leaf)(const MeasJob&);
};

struct Kernels {
  Block (*aes_encrypt)(const Aes&, const Block&);
  Block (*aes_decrypt)(const Aes&, const Block&);
  Block (*aes_rekeyed)(const Block& key, const Block&);
  Block (*aes4)(const std::array<Block, 4>& keys, const Block&);
  std::uint64_t (*multiply_words)(std::uint64_t, std::uint64_t);
  std::uint64_t (*prince_encrypt)(Prince::Key, std::uint64_t);
  std::uint64_t (*prince_decrypt)(Prince::Key, std::uint64_t);
  std::uint64_t (*qarma_encrypt)(Qarma::Variant, Qarma::Key, std::uint64_t tweak, std::uint64_t);
  std::uint64_t (*qarma_decrypt)(Qarma::Variant, Qarma::Key, std::uint64_t tweak, std::uint64_t);
  Block (*pxor_hash_term)(const Aes&, const Block& l, std::uint64_t index, const Block& data);
  Block (*pxor_mac_tag)(const PxorMac::Key&, const Block& nonce, ConstBytes message);
  TagPair (*pxor_mac_tags)(const PxorMac::Key&, const Block& old_nonce, ConstBytes old_message,
                           const Block& new_nonce, const std::uint8_t* new_message);
  // The XOR of the old tag and the new.
  Block (*pxor_mac_change)(const PxorMac::Key&, const Block& old_nonce, ConstBytes old_message,
                           const Block& new_nonce, const std::uint8_t* new_message);
  Block (*sit_mac_tag)(const SitMac::Key&, const Block& nonce, ConstBytes message);
  AeKernels<FlatOcb::Key> flat_ocb;
  AeKernels<SitAe::Key> sit_ae;
  std::array<MeasKernels, 2> meas;  // By MeasVersion.
};

const Kernels* portable_kernels();

// Null on a host that cannot run them.
const Kernels* accelerated_kernels();

}  // namespace memgrove::crypto
