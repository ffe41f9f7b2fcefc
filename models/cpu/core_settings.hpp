#pragma once

#include "base/parameters.hpp"
#include "base/units.hpp"

namespace memgrove::cpu {

enum class Execution { translated, interpreted };

struct CoreSettings {
  static constexpr std::uint64_t largest_window = 2048;

  std::uint64_t clock = 3 * gigahertz;
  std::uint64_t width = 4;
  std::uint64_t window = 128;
  std::uint64_t store_buffer = 32;

  // These change only the host's time. Code is translated once this many jumps have led to it.
  Execution execution = Execution::translated;
  std::uint64_t hot_arrivals = 100;
  std::uint64_t host_code_bytes = 16 * mib;

  void declare(Parameters& parameters);
};

}  // namespace memgrove::cpu
