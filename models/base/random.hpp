#pragma once

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <cstdint>
#include <cstring>

#include "base/units.hpp"

namespace memgrove {

// One seed feeds many users; each has its own stream, so that none disturbs another.
enum class Stream : std::uint64_t {
  test,
  cipher_keys,
  counter_ageing,
  initial_image,
  fresh_keys,
  traffic_addresses,
  traffic_data,
  page_placement,
  guest_entropy,
  leakage,
  tampering,
  trials,
};

// SplitMix64. It gives the same numbers on every host, which the standard distributions do not,
// and starts at any index at no cost. It is not a source of real secrets.
class Random {
 public:
  constexpr Random(std::uint64_t seed, Stream stream, std::uint64_t index = 0)
      : state_(mix(mix(mix(seed) + static_cast<std::uint64_t>(stream)) + index)) {}

  constexpr std::uint64_t next() { return mix(state_ += increment); }

  // The generator as it will be after `count` more numbers.
  constexpr Random ahead(std::uint64_t count) const {
    Random later = *this;
    later.state_ += count * increment;
    return later;
  }

  // A number in [0, bound).
  constexpr std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64);
  }

  void fill(Bytes bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint64_t)) {
      const std::uint64_t word = boost::endian::native_to_little(next());
      std::memcpy(&bytes[at], &word, std::min(sizeof word, bytes.size() - at));
    }
  }

 private:
  static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;

  static constexpr std::uint64_t mix(std::uint64_t word) {
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
    word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
    return word ^ (word >> 31);
  }

  std::uint64_t state_;
};

}  // namespace memgrove
