#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/units.hpp"

namespace memgrove::protection {

// What tools/synthesise recorded for an RTL block. Figures compare only within one library.
struct SynthesisFigures {
  std::string_view block;
  std::uint64_t gate_equivalents;
  std::uint64_t flip_flops;
  Time critical_path;
  std::string_view library;  // The Liberty file's name, and the start of its SHA-256.
  std::string_view tools;
};

std::span<const SynthesisFigures> synthesis_records();

// Null for a block that has no record, or a user's core that has changed since its record.
const SynthesisFigures* synthesised(std::string_view block);

}  // namespace memgrove::protection
