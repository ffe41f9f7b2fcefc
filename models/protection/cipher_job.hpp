#pragma once

#include <array>
#include <cstddef>

#include "base/transfer.hpp"
#include "crypto/block.hpp"
#include "protection/completion.hpp"

namespace memgrove::protection {

enum class Unit { leaf, node, recovery };
inline constexpr std::size_t unit_kinds = 3;
inline constexpr std::array<const char*, unit_kinds> unit_names{"ae", "mac", "hash"};

enum class Operation {
  open,    // From `stored` and the old nonce: `old_tag` and, if the mode encrypts, `plain`.
  seal,    // From `plain` and the new nonce: `new_tag` and, if the mode encrypts, `stored`.
  reseal,  // Open, apply `patch`, and seal, as one job that shares what it can.
  update,  // Seal, given that `old_tag` is the tag of `stored` under the old nonce.
};
inline constexpr std::array operation_names{"open", "seal", "reseal", "update"};

// One use of a cipher unit. For a MAC, `stored` and `plain` are the old and the new message.
struct CipherJob {
  Unit unit = Unit::leaf;
  Operation operation = Operation::open;
  unsigned level = 0;
  Address address = 0;
  // A key tree has fresh keys in place of nonces.
  crypto::Block old_nonce{};
  crypto::Block new_nonce{};
  Bytes stored{};
  Bytes plain{};
  const Transfer* patch = nullptr;
  // Only a test vector has associated data.
  const ConstBytes* associated = nullptr;

  // When opening a key-tree node for one key: its leading masks, and where that key lies.
  struct Window {
    std::uint32_t leading = 0;
    std::uint32_t offset = 0;
    std::uint32_t length = 0;  // Zero means the whole node.
  } window{};

  Time nonce_at = 0;
  Time data_at = 0;
  // The plaintext is wanted as soon as it is there, before the tag.
  bool hurried = false;

  // Whole tags; the tree truncates them. Where a leaf's tag is its IV, the tree puts the stored one
  // in `old_tag` before the leaf is opened.
  crypto::Block old_tag{};
  crypto::Block new_tag{};
  Completion decrypted{};  // Only if hurried.
  Completion done{};

  // Writes the patch, if there is one, over the plaintext.
  void apply_patch() const {
    if (patch != nullptr) {
      patch->write_into(plain);
    }
  }
};

}  // namespace memgrove::protection
