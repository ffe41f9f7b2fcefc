#pragma once

#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "protection/hardware/core.hpp"

namespace memgrove::leakage {

using protection::Wide;

// Power in one cycle, in flip-flops that toggled, as a digitiser would round it.
using Sample = std::int16_t;

// What an observer takes to have come out of a core, with the output before it and the tweak.
struct Observation {
  Wide output = 0;
  Wide previous = 0;
  std::uint64_t tweak = 0;
};

// Some traces of one length.
struct Traces {
  struct Record {
    // The class of the t-test: 0 for the fixed input, and 1 for a random one.
    std::uint16_t label = 0;
    Wide input = 0;
    Observation seen{};
    // Whether `seen` varies, so that the trace is of use to correlation analysis.
    bool varies = true;
    // The truth, by which an attack is judged.
    protection::CoreKey key{};
  };

  std::size_t length = 0;
  std::vector<Record> records{};
  std::vector<Sample> samples{};

  std::span<const Sample> power(std::size_t trace) const {
    return std::span(samples).subspan(trace * length, length);
  }
};

// Adds Gaussian noise to a count of toggles.
class Digitiser {
 public:
  Digitiser(Random random, std::uint64_t deviation)
      : bits_{random}, deviation_(double(deviation)) {}

  double gaussian() { return deviation_ > 0 ? deviation_ * normal_(bits_) : 0; }

  Sample measure(unsigned toggles) {
    // Above zero, a conversion rounds down, and needs no call.
    constexpr double lift = 1 << 20;
    const auto rounded = static_cast<int>(toggles + gaussian() + (lift + 0.5)) - int(lift);
    return static_cast<Sample>(std::clamp<int>(rounded, std::numeric_limits<Sample>::min(),
                                               std::numeric_limits<Sample>::max()));
  }

 private:
  struct Bits {
    using result_type = std::uint64_t;
    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return ~result_type{0}; }
    result_type operator()() { return random.next(); }

    Random random;
  };

  Bits bits_;
  double deviation_;
  // Boost's, unlike the standard library's, is the same on every host.
  boost::random::normal_distribution<double> normal_;
};

}  // namespace memgrove::leakage
