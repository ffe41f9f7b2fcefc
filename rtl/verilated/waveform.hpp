#pragma once

#include <filesystem>
#include <limits>

#include "base/units.hpp"

namespace memgrove::rtl {

// A request to record every signal of a clock domain, in the cycles that start in [from, to].
struct Waveform {
  std::filesystem::path path;  // Ends in .fst or .vcd.
  Time from = 0;
  Time to = std::numeric_limits<Time>::max();
};

}  // namespace memgrove::rtl
