#pragma once

#include <vector>

#include "base/sparse_memory.hpp"
#include "cpu/cache_port.hpp"

namespace memgrove::cpu {

// A copy of physical memory that is no part of the platform and takes no time. It starts as zeros,
// and only written lines take host memory. Those in recent use are offered as a cache's would be.
class PrivateMemory : public Port {
 public:
  bus::CachedLines& lines() override { return recent_; }
  Time maintain(Maintenance /*operation*/, Address /*address*/) override { return 0; }
  void miss(const Transfer& part, bool is_write) override;

  // Puts every written line into the target by debug writes, once. Throws AccessError.
  void copy_to(Target& target);

 private:
  void save(CacheDirectory::Slot slot);

  bus::CachedLines recent_{4096, 2};
  SparseMemory saved_;
  std::vector<Address> saved_lines_;  // Kept only for copy_to().
  bool is_copied_ = false;
};

}  // namespace memgrove::cpu
