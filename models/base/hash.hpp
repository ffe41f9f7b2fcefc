#pragma once

#include <cstdint>

namespace memgrove {

// Fibonacci hashing. It spreads keys with a regular stride over the high bits of the result; the
// low bits are poor.
constexpr std::uint64_t multiplicative_hash(std::uint64_t key) {
  return key * 0x9e3779b97f4a7c15;
}

}  // namespace memgrove
