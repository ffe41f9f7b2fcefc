#include "base/cache_directory.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace memgrove {

CacheDirectory::CacheDirectory(std::uint64_t capacity, std::uint64_t ways)
    : ways_(std::min(ways, capacity)),
      sets_(ways_ == 0 ? 1 : capacity / ways_),
      entries_(sets_ * ways_),
      hints_(std::bit_ceil(2 * entries_.size()), no_slot),
      hint_mask_(hints_.size() - 1) {}

// Neither loop branches on the entries, which the host could not predict.
CacheDirectory::Slot CacheDirectory::find(std::uint64_t key) const {
  const Entry* found = nullptr;
#pragma GCC unroll 8
  for (const Entry& entry : std::span(entries_).subspan(first_of_set(key), ways_)) {
    found = entry.key == key ? &entry : found;
  }
  return found == nullptr ? no_slot : static_cast<Slot>(found - entries_.data());
}

CacheDirectory::Slot CacheDirectory::victim(std::uint64_t key) const {
  const Entry* oldest = nullptr;
  std::uint64_t oldest_use = std::numeric_limits<std::uint64_t>::max();
#pragma GCC unroll 8
  for (const Entry& entry : std::span(entries_).subspan(first_of_set(key), ways_)) {
    const bool older = entry.last_use < oldest_use;
    oldest = older ? &entry : oldest;
    oldest_use = older ? entry.last_use : oldest_use;
  }
  return oldest == nullptr ? no_slot : static_cast<Slot>(oldest - entries_.data());
}

}  // namespace memgrove
