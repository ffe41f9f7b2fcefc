#pragma once

#include <vector>

#include "base/units.hpp"

namespace memgrove::rtl {

// The power model: how many flip-flops have changed since it last looked.
class ToggleCounter {
 public:
  // They come from ClockDomain::flip_flops.
  explicit ToggleCounter(std::vector<ConstBytes> flip_flops);

  unsigned count();

 private:
  // Eight bytes of a model, of which `mask` are flip-flops.
  struct Word {
    const std::uint8_t* place;
    std::uint64_t mask;
    std::uint64_t last;
  };

  std::vector<Word> words_;
};

}  // namespace memgrove::rtl
