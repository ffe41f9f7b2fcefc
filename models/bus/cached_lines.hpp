#pragma once

#include <array>
#include <vector>

#include "base/cache_directory.hpp"
#include "bus/extension.hpp"

namespace memgrove::bus {

// The contents of a cache. An initiator that was given them serves its own hits, with the same
// effect on replacement and statistics as a transaction, and calls the cache for each miss.
struct CachedLines {
  struct alignas(line_bytes) Line {
    std::array<std::uint8_t, line_bytes> bytes;
  };

  CachedLines(std::uint64_t capacity, std::uint64_t ways)
      : directory(capacity, ways), lines(directory.slots()), dirty(directory.slots()) {}

  // The cached byte at `address`, followed by the rest of its line, or null on a miss.
  std::uint8_t* hit(Address address, bool for_write) {
    const CacheDirectory::Slot slot = directory.use(address / line_bytes);
    return slot == CacheDirectory::no_slot ? nullptr : byte_in(slot, address, for_write);
  }

  // For an initiator that remembers where it last saw a line: hit() is holds() and then hit_in().
  bool holds(CacheDirectory::Slot slot, Address address) const {
    return directory.key_at(slot) == address / line_bytes;
  }
  std::uint8_t* hit_in(CacheDirectory::Slot slot, Address address, bool for_write) {
    directory.touch(slot);
    return byte_in(slot, address, for_write);
  }

  // The slot of a line, or no_slot, with no effect on the model. Quick for the one that came last.
  CacheDirectory::Slot locate(Address address) const {
    return holds(latest, address) ? latest : directory.find(address / line_bytes);
  }

  CacheDirectory directory;  // Keyed by line number.
  std::vector<Line> lines;
  std::vector<std::uint8_t> dirty;
  CacheDirectory::Slot latest = 0;

 private:
  std::uint8_t* byte_in(CacheDirectory::Slot slot, Address address, bool for_write) {
    if (for_write) {
      dirty[slot] = 1;
    }
    return &lines[slot].bytes[address % line_bytes];
  }
};

// With this, an initiator that has a loosely timed cache's lines needs no transaction to read or
// write. The effect is that of b_transport.
class BlockingCache {
 public:
  virtual ~BlockingCache() = default;

  virtual Time hit_latency() const = 0;
  // `part` lies within a line of memory that is not among them. Moves `at` on to the answer.
  virtual tlm::tlm_response_status miss(const Transfer& part, bool is_write, Time& at) = 0;
};

// Carried by get_direct_mem_ptr. A cache refuses the plain pointer but fills this in; any other
// target leaves it null.
struct CachedLinesRequest : Extension<CachedLinesRequest> {
  CachedLines* lines = nullptr;
  BlockingCache* blocking = nullptr;  // Only if it is loosely timed.
};

inline CachedLinesRequest request_lines(tlm::tlm_fw_transport_if<>& target) {
  PayloadWith<CachedLinesRequest> request;
  prepare(request, tlm::TLM_READ_COMMAND, 0, {});
  tlm::tlm_dmi unused;
  target.get_direct_mem_ptr(request, unused);
  return request.extension;
}

}  // namespace memgrove::bus
