#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protection/cipher_job.hpp"
#include "protection/design.hpp"
#include "protection/hardware/core_catalogue.hpp"
#include "protection/hardware/synthesis_figures.hpp"

namespace memgrove::protection {

// The logic of a design's cipher units, block by block.
struct Inventory {
  struct Block {
    std::string name;
    const SynthesisFigures* figures;  // Null if it has not been synthesised.
    bool in_rtl;
    const CoreDefinition* core = nullptr;  // Null if it is not a core.
    std::uint64_t instances = 1;
  };
  struct Units {
    Unit kind;
    std::uint64_t count;
    std::uint64_t clock;
    // Of one unit: its own logic, and then its cores, each followed by its generators of masks.
    std::vector<Block> blocks;
  };

  explicit Inventory(const Design& design);

  // Over all units. Empty if a block has no figures, or has them for another library.
  std::optional<std::uint64_t> total(std::uint64_t SynthesisFigures::* figure) const;
  std::uint64_t random_bits_per_cycle() const;
  bool uses_rtl() const;

  std::vector<Units> units;
};

}  // namespace memgrove::protection
