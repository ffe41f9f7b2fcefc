#pragma once

#include <array>

#include "protection/settings.hpp"

namespace memgrove::protection {

// The counters of one node's children, packed from the least significant bit of its first byte:
// group after group, each a major and then its minors. A counter's value is major ‖ minor. Plain
// counters are groups of one with no minor bits.
class CounterFormat {
 public:
  // Of bytes or of bits.
  struct Range {
    std::uint64_t offset;
    std::uint64_t length;
  };
  using Count = __uint128_t;

  explicit CounterFormat(const ProtectionSettings& settings);

  std::uint64_t group() const { return std::uint64_t{1} << group_shift_; }
  std::uint64_t group_bits() const { return group_bits_; }
  std::uint64_t stored_bits() const { return groups_ * group_bits_; }
  std::uint64_t stored_bytes() const { return divide_up(stored_bits(), 8); }

  std::uint64_t value(ConstBytes node, std::uint64_t child) const;

  // Whether an increment would advance the major, and so change the whole group's counters.
  bool overflows(ConstBytes node, std::uint64_t child) const;

  // Returns false, and changes nothing, if the counter is exhausted.
  [[nodiscard]] bool increment(Bytes node, std::uint64_t child) const;

  // The bytes that an increment may change.
  Range group_range(std::uint64_t child) const;
  // The bits of a child's major, and of its minor.
  std::array<Range, 2> bits_of(std::uint64_t child) const {
    return {Range{major_at(child), major_bits_}, Range{minor_at(child), minor_bits_}};
  }

  // The most increments that can have led from zeros to these counters.
  Count update_bound(ConstBytes node) const;
  // Crystalor's equations 3 and 4, for one child of a node that began as zeros. Returns false if
  // the major cannot hold it.
  [[nodiscard]] bool add_bound(Bytes node, std::uint64_t child, Count bound) const;

  // About how many uniformly spread increments make every major advance once.
  std::uint64_t increments_per_cycle() const { return (groups_ * group()) << minor_bits_; }

  // What the MAC covers: for each group the major as a big-endian 64-bit word, then its packed
  // minors, padded to such words. The whole is padded to 16-byte blocks.
  std::uint64_t message_bytes() const { return message_bytes_; }
  void expand(ConstBytes node, Bytes message) const;

 private:
  std::uint64_t major_at(std::uint64_t child) const {
    return (child >> group_shift_) * group_bits_;
  }
  std::uint64_t minor_at(std::uint64_t child) const {
    return major_at(child) + major_bits_ + (child & (group() - 1)) * minor_bits_;
  }

  unsigned minor_bits_;
  unsigned major_bits_;
  unsigned group_shift_;
  std::uint64_t groups_;
  std::uint64_t group_bits_;
  std::uint64_t message_bytes_;
};

}  // namespace memgrove::protection
