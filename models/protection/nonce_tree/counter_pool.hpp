#pragma once

#include <vector>

#include "base/random.hpp"
#include "protection/nonce_tree/counter_format.hpp"

namespace memgrove::protection {

// The counters that each node starts with. Fresh ones are zero. Aged ones are snapshots of a node
// under a long run of uniform writes, so that overflows come at their steady rate from the first
// write: zeros would give none in a short run, and uniformly random minors several times too many.
class CounterPool {
 public:
  static constexpr std::uint64_t longest_cycle = 1 << 23;

  // Counters whose cycle is longer than the longest start fresh.
  CounterPool(const ProtectionSettings& settings, std::uint64_t seed, unsigned height = 0);

  // A pure function of the seed and the node's address.
  ConstBytes counters_of(Address node) const {
    return {&pool_[choices_.ahead(node).below(snapshots_) * node_bytes_], node_bytes_};
  }

 private:
  Random choices_;
  std::uint64_t node_bytes_;
  std::uint64_t snapshots_ = 1;
  std::vector<std::uint8_t> pool_;
};

}  // namespace memgrove::protection
