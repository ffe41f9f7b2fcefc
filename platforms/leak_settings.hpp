#pragma once

#include "base/parameters.hpp"
#include "rtl/verilated/rtl_core.hpp"

namespace memgrove::platforms {

// For `memgrove leak`.
struct LeakSettings {
  enum class Classes { fixed_random, random_random };

  std::uint64_t traces = 10'000;
  std::uint64_t writes = 10'000;
  std::uint64_t noise = 2;
  Classes classes = Classes::fixed_random;
  rtl::Randomness randomness = rtl::Randomness::fresh;

  void declare(Parameters& parameters) {
    constexpr std::uint64_t most = 10'000'000'000;
    parameters.declare("leak.traces", traces, Range::count(100, most, "traces"),
                       "Power traces of the cipher core alone.");
    parameters.declare("leak.writes", writes, Range::count(100, most, "writes"),
                       "Writes that are observed inside the platform, with a power trace of each.");
    parameters.declare("leak.noise", noise, Range::count(0, 1000, "toggles"),
                       "Standard deviation of the Gaussian noise on each sample of power.");
    parameters.declare("leak.classes", classes, {"fixed-random", "random-random"},
                       "The inputs of the t-test's two classes. The second is a control that must "
                       "show nothing.");
    parameters.declare("leak.randomness", randomness, {"fresh", "zero", "repeated"},
                       "The masks of a masked core. The last two are controls that must leak.");
  }
};

}  // namespace memgrove::platforms
