#pragma once

#include "base/sparse_memory.hpp"
#include "memory/statistics.hpp"

namespace memgrove::memory {

// The bytes of the device together with its write queue. A line is read or written at the moment
// the controller takes it, so accesses take effect in that order whatever their timing.
class LineStore {
 public:
  LineStore(std::uint64_t capacity, std::uint64_t data_bytes, MemoryStatistics& statistics)
      : capacity_(capacity), data_bytes_(data_bytes), statistics_(statistics) {}

  std::uint64_t capacity() const { return capacity_; }

  // A transfer lies within one line.
  void move(const Transfer& part, bool is_write) {
    if (is_write) {
      contents_.write(part);
    } else {
      contents_.read(part);
    }
  }

  void expect_later(Address address) const { contents_.expect_later(address); }
  void expect(Address address) const { contents_.expect(address); }

  void move_and_count(const Transfer& part, bool is_write) {
    move(part, is_write);
    ++(is_write ? statistics_.writes : statistics_.reads);
    statistics_.metadata_lines += part.address >= data_bytes_ ? 1 : 0;
  }

 private:
  std::uint64_t capacity_;
  std::uint64_t data_bytes_;
  MemoryStatistics& statistics_;
  SparseMemory contents_;
};

}  // namespace memgrove::memory
