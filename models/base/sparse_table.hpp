#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>

#include "base/prefetch.hpp"
#include "base/zero_pages.hpp"

namespace memgrove {

// A number for every 64-bit key, at first zero. Low keys, which are the usual ones, index an array
// and so cost the host one cache miss. The rest are hashed region by region, which halves the size
// of an entry and lets the tables grow one at a time.
class SparseTable {
 public:
  using Value = std::uint32_t;

  explicit SparseTable(std::uint64_t low_keys)
      : low_keys_(low_keys), low_(low_keys * sizeof(Value)) {}

  Value get(std::uint64_t key) const {
    return key < low_keys_ ? low_.as<Value>()[key] : get_high(key);
  }

  void expect(std::uint64_t key) const {
    if (key < low_keys_) {
      prefetch(&low_.as<Value>()[key]);
    }
  }

  // Valid until the next call.
  Value& operator[](std::uint64_t key) {
    return key < low_keys_ ? low_.as<Value>()[key] : add_high(key);
  }

 private:
  static constexpr std::uint64_t region_keys = 1 << 28;

  Value get_high(std::uint64_t key) const;
  Value& add_high(std::uint64_t key);

  std::uint64_t low_keys_;
  ZeroPages low_;
  boost::unordered_flat_map<std::uint64_t, boost::unordered_flat_map<std::uint32_t, Value>> high_;
};

}  // namespace memgrove
