// Between a value and the shares of it that lie side by side on a port.
#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

#include "base/random.hpp"
#include "base/units.hpp"

namespace memgrove::rtl {

// Where a masked block's input shares and random_i come from. Only `fresh` protects anything.
enum class Randomness {
  fresh,
  zero,      // random_i is zero, and so is every input share but the first.
  repeated,  // random_i keeps one value, and every job is split with the same masks.
};

// Masks share a stream with MEAS's fresh keys, which take its index 0.
enum class Masked : std::uint64_t { core = 2ULL << 62, unit = 3ULL << 62 };

constexpr Random masks_for(Masked block, std::uint64_t seed) {
  return {seed, Stream::fresh_keys, std::to_underlying(block)};
}

// Adds the shares after the first to `sum`.
inline void add_masks(ConstBytes port, std::size_t shares, Bytes sum) {
  for (std::size_t share = 1; share < shares; ++share) {
    std::ranges::transform(port.subspan(share * sum.size(), sum.size()), sum, sum.begin(),
                           std::bit_xor<std::uint8_t>{});
  }
}

inline void add_up(ConstBytes port, std::size_t shares, void* value, std::size_t bytes) {
  std::memcpy(value, port.data(), bytes);
  add_masks(port, shares, {static_cast<std::uint8_t*>(value), bytes});
}

inline void split(const void* value, std::size_t bytes, Bytes port, std::size_t shares,
                  Randomness randomness, Random& masks) {
  std::memcpy(port.data(), value, bytes);
  for (std::size_t share = 1; share < shares; ++share) {
    const Bytes mask = port.subspan(share * bytes, bytes);
    if (randomness == Randomness::zero) {
      std::ranges::fill(mask, 0);
    } else {
      masks.fill(mask);
    }
  }
  add_masks(port, shares, port.first(bytes));
}

}  // namespace memgrove::rtl
