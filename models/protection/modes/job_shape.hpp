#pragma once

#include <cstdint>

#include "protection/cipher_job.hpp"

namespace memgrove::protection {

// All that a job's timing depends on. Lengths count the mode's own blocks.
struct JobShape {
  // A unit seals afresh where that is less work than to update.
  Operation operation = Operation::open;
  std::uint32_t blocks = 0;
  // For a MAC, the blocks that differ. For an AE, those replaced without being read. For a node
  // of keys, those wanted, besides the `leading` masks. In a chained mode, the associated data
  // leads.
  std::uint32_t changed = 0;
  std::uint32_t first_changed = 0;
  std::uint32_t leading = 0;
  bool has_nonce = true;

  bool operator==(const JobShape&) const = default;

  bool opens() const { return operation == Operation::open || operation == Operation::reseal; }
  bool seals() const { return operation != Operation::open; }
  bool changes(std::uint64_t block) const { return block - first_changed < changed; }
};

}  // namespace memgrove::protection
