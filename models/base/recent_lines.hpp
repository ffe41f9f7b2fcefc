#pragma once

#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "base/units.hpp"

namespace memgrove {

// A note on each recently used line, for loosely timed models that must order accesses to one
// line. A line shares its place with others, of which the latest keeps it. There are far more
// places than any queue has entries, so a note is seldom lost while it still matters.
template <typename Note>
class RecentLines {
 public:
  Note* find(Address address) {
    const auto [index, mark] = hash_of(address);
    return marks_[index] == mark && places_[index].line == address / line_bytes
               ? &places_[index].note
               : nullptr;
  }

  void put(Address address, const Note& note) {
    const auto [index, mark] = hash_of(address);
    marks_[index] = mark;
    places_[index] = {address / line_bytes, note};
  }

 private:
  struct Place {
    std::uint64_t line = ~std::uint64_t{0};
    Note note{};
  };

  static constexpr unsigned place_bits = 12;

  static std::pair<std::size_t, std::uint8_t> hash_of(Address address) {
    const std::uint64_t hash = multiplicative_hash(address / line_bytes) >> (56 - place_bits);
    return {hash >> 8, static_cast<std::uint8_t>(hash)};
  }

  std::vector<Place> places_ = std::vector<Place>(std::size_t{1} << place_bits);
  // More bits of each line's hash. They fit the host's cache, and answer most searches.
  std::vector<std::uint8_t> marks_ = std::vector<std::uint8_t>(places_.size());
};

}  // namespace memgrove
