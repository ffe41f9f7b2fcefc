#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace memgrove {

// What a number measures. Values are held in bytes, picoseconds, hertz and `percent_parts`.
enum class Dimension { count, size, duration, frequency, percentage };

// In one percent.
inline constexpr std::uint64_t percent_parts = 1'000'000;

// Reads text such as "4TiB", "2.4 GHz" or "1e6" exactly. Throws InputError.
std::uint64_t parse_quantity(std::string_view text, Dimension dimension);

// The shortest text that parse_quantity reads back to the same value.
std::string format_quantity(std::uint64_t value, Dimension dimension);

inline std::string format_size(std::uint64_t bytes) {
  return format_quantity(bytes, Dimension::size);
}

}  // namespace memgrove
