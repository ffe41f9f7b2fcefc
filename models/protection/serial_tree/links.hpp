#pragma once

#include <optional>

#include "protection/cipher_job.hpp"
#include "protection/nonce_tree/counter_format.hpp"
#include "protection/scheme.hpp"

namespace memgrove::protection {

// What a parent holds to vouch for one child: a counter or a hash.
struct Link {
  std::uint64_t counter = 0;
  crypto::Block hash{};
};

// All that tells the serial trees apart. A block, which is a node or a leaf, is either *sealed*
// (encrypted and tagged under its address and a counter in its parent) or *hashed* (stored as it
// is, with its hash in its parent). TEC seals every block, Bonsai its leaves, and Merkle none.
class Links {
 public:
  // One block in a buffer. For a hashed block, `plain` and `stored` are the same bytes.
  struct View {
    Bytes plain;
    Bytes stored;
    // Empty, except for a sealed node. A leaf's tag is its trailer.
    Bytes tag;
    // What lies in memory at the block's address.
    Bytes slot;
  };

  explicit Links(const Design& design);

  bool is_sealed(unsigned level) const { return level >= first_sealed_; }
  // Only if some blocks are sealed.
  const CounterFormat& counters() const { return *counters_; }

  std::size_t buffer_bytes(unsigned level) const {
    return (is_sealed(level) ? 2 : 1) * layout_.level(level).slot_bytes;
  }
  View view(unsigned level, Bytes buffer) const;

  // These take the level and index of the child, and the plaintext of its parent.
  Link link_in(ConstBytes parent, unsigned level, std::uint64_t index) const;
  // Returns the bytes that it changed.
  CounterFormat::Range put_hash(Bytes parent, unsigned level, std::uint64_t index,
                                const crypto::Block& hash) const;

  // A job to open a block, or to seal or hash it.
  CipherJob job_for(Operation operation, unsigned level, std::uint64_t index, const Link& link,
                    const View& block) const;
  // Whether a block that `opened` has opened is the one that its parent vouches for.
  bool verifies(const CipherJob& opened, const Link& link, ConstBytes tag) const;

  Fields fields_of(std::uint64_t leaf) const;
  Storage storage() const;

 private:
  const Design& design_;
  const Layout& layout_;
  unsigned first_sealed_ = 0;
  std::optional<CounterFormat> counters_;
};

}  // namespace memgrove::protection
