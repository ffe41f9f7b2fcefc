#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace memgrove {

using Address = std::uint64_t;
using Bytes = std::span<std::uint8_t>;
using ConstBytes = std::span<const std::uint8_t>;

// An instant or a duration of simulated time, in picoseconds.
using Time = std::uint64_t;

inline constexpr Time nanosecond = 1000;
inline constexpr Time microsecond = 1000 * nanosecond;
inline constexpr Time second = 1'000'000 * microsecond;
inline constexpr Time day = 86'400 * second;

inline constexpr std::uint64_t kib = 1024;
inline constexpr std::uint64_t mib = 1024 * kib;
inline constexpr std::uint64_t gib = 1024 * mib;
inline constexpr std::uint64_t tib = 1024 * gib;
inline constexpr std::uint64_t pib = 1024 * tib;

inline constexpr std::uint64_t megahertz = 1'000'000;
inline constexpr std::uint64_t gigahertz = 1000 * megahertz;

// The unit in which caches and memory move data.
inline constexpr std::uint64_t line_bytes = 64;
using LineBytes = std::array<std::uint8_t, line_bytes>;

// The address at which a byte's line starts.
constexpr Address line_of(Address address) {
  return address - address % line_bytes;
}

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
  return divide_up(value, multiple) * multiple;
}

constexpr double to_nanoseconds(Time time) {
  return static_cast<double>(time) / nanosecond;
}

// Rounds once, so that a period such as 416.67 ps does not drift over a run.
constexpr Time cycles_to_time(std::uint64_t cycles, std::uint64_t hertz) {
  return static_cast<Time>((static_cast<__uint128_t>(cycles) * second + hertz / 2) / hertz);
}

}  // namespace memgrove
