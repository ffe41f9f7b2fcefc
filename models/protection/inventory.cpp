#include "protection/inventory.hpp"

#include "protection/cipher_units.hpp"

namespace memgrove::protection {

Inventory::Inventory(const Design& design) {
  const Ciphers ciphers(design);
  for (const Unit kind : {Unit::leaf, Unit::node, Unit::recovery}) {
    if (!ciphers.has(kind) || unit_count(design, kind) == 0) {
      continue;
    }
    const UnitDesign unit(ciphers.mode(kind), design.engine);
    std::vector<Block> blocks{{unit.block, synthesised(unit.block), unit.sequencer_in_rtl}};
    for (std::size_t role = 0; role < roles; ++role) {
      const CoreDefinition* core = unit.cores[role];
      if (core == nullptr) {
        continue;
      }
      blocks.push_back({core->name, synthesised(core->name), unit.core_in_rtl[role], core});
      if (core->random_bits != 0) {
        blocks.push_back({std::string(generator_block), synthesised(generator_block),
                          unit.core_in_rtl[role], nullptr,
                          divide_up(core->random_bits, generator_bits)});
      }
    }
    units.push_back({kind, unit_count(design, kind), unit.clock, std::move(blocks)});
  }
}

std::optional<std::uint64_t> Inventory::total(std::uint64_t SynthesisFigures::* figure) const {
  std::uint64_t sum = 0;
  for (const Units& kind : units) {
    for (const Block& block : kind.blocks) {
      if (block.figures == nullptr ||
          block.figures->library != units.front().blocks.front().figures->library) {
        return std::nullopt;
      }
      sum += kind.count * block.instances * block.figures->*figure;
    }
  }
  return sum;
}

std::uint64_t Inventory::random_bits_per_cycle() const {
  std::uint64_t sum = 0;
  for (const Units& kind : units) {
    for (const Block& block : kind.blocks) {
      sum += block.core != nullptr ? kind.count * block.core->random_bits : 0;
    }
  }
  return sum;
}

bool Inventory::uses_rtl() const {
  return std::ranges::any_of(
      units, [](const Units& kind) { return std::ranges::any_of(kind.blocks, &Block::in_rtl); });
}

}  // namespace memgrove::protection
