#pragma once

#include <vector>

#include "base/sparse_table.hpp"
#include "base/transfer.hpp"

namespace memgrove {

// Bytes that start as zero. Only written lines take host memory, however they are scattered.
class SparseMemory {
 public:
  SparseMemory();

  // A transfer lies within one line.
  void read(const Transfer& part) const {
    part.read_from(line_at(places_.get(part.address / line_bytes)));
  }
  // Returns whether this is the first write to the line.
  bool write(const Transfer& part);

  // These let the host start to fetch where a line lies, and some time later the line itself.
  void expect_later(Address address) const { places_.expect(address / line_bytes); }
  void expect(Address address) const {
    prefetch(line_at(places_.get(address / line_bytes)).data());
  }

 private:
  static constexpr std::uint32_t slab_lines = 1 << 20;

  Bytes line_at(std::uint32_t place) const {
    return {slabs_[place / slab_lines].as<std::uint8_t>() + place % slab_lines * line_bytes,
            line_bytes};
  }

  // Lines lie in the order of their first writes. Place 0 stays blank, for all the others.
  SparseTable places_{gib / line_bytes};
  std::vector<ZeroPages> slabs_;
  std::uint32_t last_place_ = 0;
};

}  // namespace memgrove
