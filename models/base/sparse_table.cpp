#include "base/sparse_table.hpp"

namespace memgrove {

SparseTable::Value SparseTable::get_high(std::uint64_t key) const {
  const auto region = high_.find(key / region_keys);
  if (region == high_.end()) {
    return 0;
  }
  const auto found = region->second.find(key % region_keys);
  return found == region->second.end() ? 0 : found->second;
}

SparseTable::Value& SparseTable::add_high(std::uint64_t key) {
  return high_[key / region_keys][key % region_keys];
}

}  // namespace memgrove
