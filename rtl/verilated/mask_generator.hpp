#pragma once

#include <vector>

#include "base/random.hpp"
#include "rtl/verilated/clock_domain.hpp"

namespace memgrove::rtl {

// As many Verilated Trivium generators as one port needs, each with a key and IV of its own. They
// have a domain to themselves, so that a reset of their core does not make them repeat.
class MaskGenerator {
 public:
  // From the reset that loads a key to the first word of the key stream.
  static constexpr int warm_up_cycles = 19;

  MaskGenerator(std::size_t bits, Random& seeds);

  // Writes this cycle's bits, and goes on to the next cycle.
  void feed(Bytes port);

 private:
  std::size_t bits_;
  ClockDomain domain_;
  std::vector<ConstBytes> outputs_;
};

}  // namespace memgrove::rtl
