#include "rtl/verilated/toggle_counter.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace memgrove::rtl {

// An aligned word that holds part of a model lies wholly within it, as a model is aligned itself.
ToggleCounter::ToggleCounter(std::vector<ConstBytes> flip_flops) {
  std::ranges::sort(flip_flops, {}, &ConstBytes::data);
  for (const ConstBytes variable : flip_flops) {
    for (const std::uint8_t& byte : variable) {
      const std::size_t offset = reinterpret_cast<std::uintptr_t>(&byte) % sizeof(std::uint64_t);
      if (words_.empty() || words_.back().place != &byte - offset) {
        words_.push_back({&byte - offset, 0, 0});
      }
      words_.back().mask |= std::uint64_t{0xff} << (8 * offset);
    }
  }
  count();
}

#if defined(__x86_64__)
[[gnu::target("popcnt")]]
#endif
unsigned ToggleCounter::count() {
  unsigned toggles = 0;
  for (Word& word : words_) {
    std::uint64_t now = 0;
    std::memcpy(&now, word.place, sizeof now);
    toggles += std::popcount((now ^ word.last) & word.mask);
    word.last = now;
  }
  return toggles;
}

}  // namespace memgrove::rtl
