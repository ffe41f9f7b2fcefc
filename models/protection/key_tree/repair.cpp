// What MEAS does after a power cut or a failure.

#include "protection/key_tree/key_tree.hpp"

namespace memgrove::protection {

bool KeyTree::evict() {
  keys_.clear();
  return trailers_.evict();
}

// The roots are non-volatile as they stand.
void KeyTree::lose_power() {
  keys_.clear();
  trailers_.lose();
  last_writer_.clear();
}

void KeyTree::renew() {
  for (std::uint64_t root = 0; root < roots_.size(); ++root) {
    roots_[root] = image_.initial_key(0, root);
  }
}

// Sections 5.2.1 and 5.2.2 of the paper. A leaf that fails is replaced with random data, which
// re-keys its path. Then a leaf of the next subtree is read, one level higher each time, until one
// verifies. That finds the damage if it lies in one node.
Task<Repair> KeyTree::repair(Failure failure, Time at) {
  // A cached key would hide the damage above it.
  keys_.clear();
  const std::uint64_t leaves = layout_.leaves().nodes;
  const std::uint64_t failed = layout_.leaf_at(failure.address);
  std::vector<std::uint8_t> data(design_.settings.leaf);
  Repair repair{at};
  std::uint64_t span = 1;  // Leaves under the node that is known to be damaged.
  for (std::uint64_t leaf = failed, height = 0; height <= layout_.depth(); ++height) {
    if (leaf < leaves) {
      const Transfer transfer{leaf * data.size(), data};
      if (height > 0) {
        try {
          repair.done = (co_await read(transfer, repair.done, nullptr)).done;
          break;
        } catch (const Failure& next) {
          if (next.kind != Failure::Kind::integrity) {
            throw;
          }
          repair.done = next.time;
        }
      }
      random_.fill(data);
      statistics.random_bits += 8 * data.size();
      repair.done = (co_await write(transfer, repair.done)).done;
      repair.destroyed.push_back(leaf);
      repair.first_damaged = failed - failed % span;
      repair.damaged = std::min(span, leaves - repair.first_damaged);
    }
    // The first child of the parent, or else the second, which may lie past the last leaf.
    const std::uint64_t parent = std::min(span * *design_.settings.arity, std::bit_ceil(leaves));
    const std::uint64_t first = failed - failed % parent;
    leaf = failed - first < span ? first + span : first;
    span = parent;
  }
  repair.done = co_await tidy(repair.done);
  co_return repair;
}

}  // namespace memgrove::protection
