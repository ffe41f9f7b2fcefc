#pragma once

#include <array>
#include <string_view>

#include "base/parameters.hpp"
#include "base/units.hpp"

namespace memgrove::traffic {

struct Pattern {
  std::string_view name;
  std::string_view summary;
  bool sequential;
  std::uint64_t write_every;
};

inline constexpr std::array patterns{
    Pattern{"random", "Reads at uniformly random addresses", false, 0},
    Pattern{"stream", "Reads at consecutive addresses", true, 0},
    Pattern{"mix", "Random, with every third request a posted write", false, 3},
};

// Throws InputError for an unknown name.
const Pattern& find_pattern(std::string_view name);

enum class Timestamps { follow, ignore };

struct TrafficSettings {
  static constexpr std::uint64_t uniform = 50;

  std::uint64_t requests = 100'000;
  std::optional<std::uint64_t> footprint{};
  std::uint64_t outstanding = 32;
  std::uint64_t request_size = line_bytes;
  std::optional<std::uint64_t> write_every{};
  std::uint64_t skew = uniform;
  std::uint64_t posted_writes = 32;
  std::optional<std::uint64_t> clock{};
  Timestamps timestamps = Timestamps::follow;

  void declare(Parameters& parameters);
  // Fills in what is automatic for every source.
  void resolve(std::uint64_t memory_clock) { clock = clock.value_or(memory_clock); }
  // The same for a pattern. Throws InputError if it does not fit in memory.
  void resolve(const Pattern& pattern, std::uint64_t memory_bytes);
};

}  // namespace memgrove::traffic
