#pragma once

#include "protection/design.hpp"
#include "protection/scheme.hpp"

namespace memgrove::protection {

// What a design costs whatever the workload.
struct Cost {
  // Engine cycles from when the whole path is on chip, none of it trusted, to the answer, as if all
  // units had one clock. An update replaces a whole leaf and renews every level.
  std::uint64_t verify_cycles = 0;
  std::uint64_t update_cycles = 0;
  // The same for a write of one line, which must first decrypt the rest of a larger leaf.
  std::uint64_t line_update_cycles = 0;
  // The same three with each unit at its own clock.
  Time verify_time = 0;
  Time update_time = 0;
  Time line_update_time = 0;

  std::uint64_t metadata_bytes = 0;
  std::uint64_t metadata_bytes_packed = 0;

  std::uint64_t key_bits = 0;
  std::uint64_t root_bits = 0;
  std::uint64_t recovery_bits = 0;

  // Without the metadata cache.
  std::uint64_t on_chip_bits() const { return key_bits + root_bits + recovery_bits; }
};

// The cycles come from running the scheme itself on a memory that takes no time.
Cost cost_of(const Design& design);

}  // namespace memgrove::protection
