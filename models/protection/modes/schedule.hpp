#pragma once

#include <algorithm>
#include <cstdint>

#include "protection/cipher_job.hpp"
#include "protection/hardware/core_catalogue.hpp"

namespace memgrove::protection {

// The cores that the units are built from.
struct Cores {
  CoreTiming aes{10, 1};  // Unrolled, with a register after each round.
  CoreTiming aes4{4, 1};
  CoreTiming multiplier{1, 1};    // GF(2^64).
  CoreTiming small_cipher{2, 1};  // PRINCE or QARMA, unrolled, with a register in the middle.
  Cycle ascon_rounds = 3;         // In one cycle.
};

// A register stage round a core, such as the one that adds a mask or accumulates a tag.
inline constexpr Cycle register_stage = 1;

// One core, which takes its inputs in the order in which they are issued.
class Lane {
 public:
  explicit Lane(CoreTiming timing) : timing_(timing) {}

  // Issues `count` inputs that are ready at `ready`, and returns when the last result is.
  Cycle issue(Cycle ready, std::uint64_t count = 1) { return issue_as(timing_, ready, count); }

  // The same for inputs that use only part of the core.
  Cycle issue_as(CoreTiming timing, Cycle ready, std::uint64_t count = 1) {
    if (count == 0) {
      return ready;
    }
    free_ = std::max(ready, free_) + count * timing.interval;
    busy_ += count * timing.interval;
    return free_ - timing.interval + timing.latency;
  }

  Cycle busy() const { return busy_; }

 private:
  CoreTiming timing_;
  Cycle free_ = 0;
  Cycle busy_ = 0;
};

// All that a job's timing depends on. Lengths count the mode's own blocks.
struct JobShape {
  Operation operation = Operation::open;
  std::uint32_t blocks = 0;
  // For a MAC, the blocks that differ. For an AE, those replaced without being read. For a node
  // of keys, those wanted, besides the `leading` masks.
  std::uint32_t changed = 0;
  std::uint32_t first_changed = 0;
  std::uint32_t leading = 0;

  bool operator==(const JobShape&) const = default;
  bool changes(std::uint64_t block) const { return block - first_changed < changed; }
};

// A job on an idle unit, from the cycle at which its nonce is known.
struct Schedule {
  Cycle finish;
  Cycle busy;       // Of the busiest core.
  Cycle plain = 0;  // When a leaf that is only opened has been decrypted.
};

}  // namespace memgrove::protection
