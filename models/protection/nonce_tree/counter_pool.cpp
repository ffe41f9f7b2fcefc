#include "protection/nonce_tree/counter_pool.hpp"

#include <algorithm>

namespace memgrove::protection {

CounterPool::CounterPool(const ProtectionSettings& settings, std::uint64_t seed, unsigned height)
    : choices_(seed, Stream::initial_image), node_bytes_(CounterFormat(settings).stored_bytes()) {
  const CounterFormat format(settings, height);
  const std::uint64_t cycle = format.increments_per_cycle();
  if (settings.initial == Initial::fresh || cycle > longest_cycle) {
    pool_.resize(node_bytes_);
    return;
  }

  // Few states are about to overflow, so it takes many cycles and snapshots to get their share
  // right to a few percent.
  const std::uint64_t increments =
      std::max(std::min<std::uint64_t>(256 * cycle, 1 << 21), 8 * cycle);
  snapshots_ = std::min(increments, 2 * mib / node_bytes_);
  pool_.reserve(snapshots_ * node_bytes_);

  // Narrow counters start over rather than arrive half exhausted.
  const std::uint64_t oldest = std::uint64_t{1}
                               << (settings.counter_bits + format.minor_bits()) / 2;

  Random random(seed, Stream::counter_ageing);
  std::vector<std::uint8_t> node(node_bytes_);
  for (std::uint64_t snapshot = 0; snapshot < snapshots_; ++snapshot) {
    for (std::uint64_t step = 0; step < increments / snapshots_; ++step) {
      const std::uint64_t child = random.below(format.arity());
      const bool too_old = format.value(node, child) + 1 >= oldest &&
                           (format.group() == 1 || format.overflows(node, child));
      if (too_old || !format.increment(node, child)) {
        std::ranges::fill(node, 0);
      }
    }
    pool_.insert(pool_.end(), node.begin(), node.end());
  }
}

}  // namespace memgrove::protection
