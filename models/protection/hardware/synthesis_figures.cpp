#include "protection/hardware/synthesis_figures.hpp"

#include <algorithm>
#include <vector>

namespace memgrove::protection {

std::span<const SynthesisFigures> synthesis_records() {
  // CMake writes the rows from each synthesis.json.
  static const std::vector<SynthesisFigures> records{
#include "synthesis_records.inc"
  };
  return records;
}

const SynthesisFigures* synthesised(std::string_view block) {
  const auto found = std::ranges::find(synthesis_records(), block, &SynthesisFigures::block);
  return found == synthesis_records().end() ? nullptr : &*found;
}

}  // namespace memgrove::protection
