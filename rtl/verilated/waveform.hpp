#pragma once

#include <filesystem>
#include <functional>
#include <limits>

#include "base/units.hpp"

namespace memgrove::rtl {

// A request to record every signal of a clock domain, in the cycles that start in [from, to].
struct Waveform {
  std::filesystem::path path;  // Ends in .fst or .vcd.
  Time from = 0;
  Time to = std::numeric_limits<Time>::max();
  // Hears that a file turned out not to be whole, once it has been closed.
  std::function<void(const std::filesystem::path&)> failed = [](const auto&) {};
};

}  // namespace memgrove::rtl
