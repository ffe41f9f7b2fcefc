#pragma once

#include <unordered_map>
#include <vector>

#include "base/random.hpp"
#include "os/paging.hpp"

namespace memgrove::os {

// The free pages of physical memory. Host memory grows only with the pages handed out.
class FramePool {
 public:
  struct Frame {
    Address address;
    bool recycled;  // It holds what its last owner left; a fresh one holds zeros.
  };

  FramePool(std::uint64_t memory_bytes, Placement placement, std::uint64_t seed,
            std::uint64_t most_bytes = pib);

  // The frame freed last, if any, as in Linux. Throws GuestFault when there is none left,
  // or `most_bytes` are in use.
  Frame take();
  void give_back(Address frame) { recycled_.push_back(frame); }

  std::uint64_t frames_used() const { return used_; }

 private:
  std::uint64_t draw();

  std::uint64_t memory_bytes_;
  std::uint64_t most_bytes_;
  std::uint64_t frames_;
  Placement placement_;
  Random random_;
  std::uint64_t used_ = 0;
  std::vector<Address> recycled_;
  // The positions of a shuffle of all frames that no longer hold their own number.
  std::unordered_map<std::uint64_t, std::uint64_t> displaced_;
};

}  // namespace memgrove::os
