#pragma once

#include <array>
#include <vector>

#include "protection/settings.hpp"

namespace memgrove::protection {

// The counters of one node's children, packed from the least significant bit of its first byte:
// group after group, each a major and then its minors. A counter's value is major ‖ minor. Plain
// counters are groups of one with no minor bits, and VAULT's are one group whose shape depends on
// the level. Morphable counters take the bits of one group, and follow their own rules in them.
//
// The sizes in bits and bytes, and the MAC's message, are the same at every level of a tree.
class CounterFormat {
 public:
  // Of bytes or of bits.
  struct Range {
    std::uint64_t offset;
    std::uint64_t length;
  };
  using Count = __uint128_t;

  // For the nodes that lie `height` levels above the lowest.
  explicit CounterFormat(const ProtectionSettings& settings, unsigned height = 0);
  // By level, from the top.
  static std::vector<CounterFormat> of_levels(const ProtectionSettings& settings);

  std::uint64_t arity() const { return groups_ << group_shift_; }
  unsigned minor_bits() const { return minor_bits_; }
  std::uint64_t group() const { return std::uint64_t{1} << group_shift_; }
  std::uint64_t group_bits() const { return group_bits_; }
  std::uint64_t stored_bits() const { return groups_ * group_bits_; }
  std::uint64_t stored_bytes() const { return divide_up(stored_bits(), 8); }

  std::uint64_t value(ConstBytes node, std::uint64_t child) const;

  // How many counters an increment would change: an aligned run of children, with this one in it.
  std::uint64_t changed_by_increment(ConstBytes node, std::uint64_t child) const;
  bool overflows(ConstBytes node, std::uint64_t child) const {
    return changed_by_increment(node, child) > 1;
  }

  // Returns false, and changes nothing, if the counter is exhausted.
  [[nodiscard]] bool increment(Bytes node, std::uint64_t child) const;

  // The bytes that an increment may change.
  Range group_range(std::uint64_t child) const;
  // The bits of a child's major, and of its minor.
  std::array<Range, 2> bits_of(std::uint64_t child) const {
    return {Range{major_at(child), major_bits_}, Range{minor_at(child), minor_bits_}};
  }

  // The next two are not for morphable counters.
  //
  // The most increments that can have led from zeros to these counters.
  Count update_bound(ConstBytes node) const;
  // Crystalor's equations 3 and 4, for one child of a node that began as zeros. Returns false if
  // the major cannot hold it.
  [[nodiscard]] bool add_bound(Bytes node, std::uint64_t child, Count bound) const;

  // About how many uniformly spread increments make every major advance once.
  std::uint64_t increments_per_cycle() const;

  // What the MAC covers: for each group the major as a big-endian 64-bit word, then its packed
  // minors, padded to such words. The whole is padded to 16-byte blocks.
  std::uint64_t message_bytes() const { return message_bytes_; }
  void expand(ConstBytes node, Bytes message) const;

 private:
  bool is_in_words(ConstBytes node) const;
  // A major's field may be wider than what a counter has room for.
  std::uint64_t last_major() const;
  std::uint64_t major_at(std::uint64_t child) const {
    return (child >> group_shift_) * group_bits_;
  }
  std::uint64_t minor_at(std::uint64_t child) const {
    return major_at(child) + major_bits_ + (child & (group() - 1)) * minor_bits_;
  }

  bool morphs_;
  unsigned counter_bits_;
  unsigned minor_bits_ = 0;
  unsigned major_bits_ = 64;
  unsigned group_shift_ = 0;
  std::uint64_t groups_ = 1;
  std::uint64_t group_bits_;
  std::uint64_t message_bytes_;
};

}  // namespace memgrove::protection
