#pragma once

#include <algorithm>
#include <cstring>

#include "base/units.hpp"

namespace memgrove {

// The caller's side of a read or a write: its bytes, and which of them take part.
struct Transfer {
  Address address = 0;
  Bytes data{};
  // A repeating mask in which zero leaves a byte out. Empty means every byte.
  ConstBytes enables{};
  // Where in the mask `data` starts.
  std::size_t phase = 0;

  // `block` is the aligned block, such as a line or a leaf, that holds this transfer.
  void read_from(ConstBytes block) const { copy(&block[address % block.size()], data.data()); }
  void write_into(Bytes block) const { copy(data.data(), &block[address % block.size()]); }

  bool replaces(std::uint64_t block_bytes) const {
    return data.size() == block_bytes && enables.empty();
  }

  // The bytes from `offset` on that lie in one aligned block, whose size is a power of two.
  Transfer part_from(std::size_t offset, std::uint64_t block_bytes) const {
    const std::size_t room = block_bytes - ((address + offset) & (block_bytes - 1));
    return {address + offset, data.subspan(offset, std::min(room, data.size() - offset)), enables,
            phase + offset};
  }

  // Calls `visit` with each such part in turn.
  template <typename Visit>
  void for_each_block(std::uint64_t block_bytes, Visit visit) const {
    for (std::size_t done = 0; done < data.size();) {
      const Transfer part = part_from(done, block_bytes);
      done += part.data.size();
      visit(part);
    }
  }

 private:
  void copy(const std::uint8_t* from, std::uint8_t* to) const {
    if (enables.empty()) {
      // A copy of a constant size needs no call.
      data.size() == line_bytes ? std::memcpy(to, from, line_bytes)
                                : std::memcpy(to, from, data.size());
      return;
    }
    for (std::size_t i = 0; i < data.size(); ++i) {
      if (enables[(phase + i) % enables.size()] != 0) {
        to[i] = from[i];
      }
    }
  }
};

}  // namespace memgrove
