#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "base/units.hpp"

namespace memgrove::memory {

// The depth of a read queue whose reads are booked in any order of time. Unlike a SlotPool, it does
// not make a read wait for those that were booked earlier but arrive later.
class LooseReadQueue {
 public:
  explicit LooseReadQueue(std::size_t depth) : depth_(depth), stays_(8 * depth) {}

  // When a read that arrives at `at` finds room.
  Time admit(Time at) const {
    const Stay& first = stays_[first_];
    return first.arrives <= at ? std::max(at, first.leaves) : at;
  }

  void hold(Time arrives, Time leaves) {
    if (leaves < stays_[first_].leaves) {
      return;
    }
    if (first_ + depth_ == stays_.size()) {
      std::copy_n(&stays_[std::exchange(first_, 0)], depth_, stays_.begin());
    }
    Stay* place = &stays_[first_++ + depth_];
    for (; place[-1].leaves > leaves; --place) {
      place[0] = place[-1];
    }
    *place = {arrives, leaves};
  }

 private:
  struct Stay {
    Time arrives = 0;
    Time leaves = 0;
  };

  std::size_t depth_;
  // From `first_` on, the `depth_` reads that leave last, in that order.
  std::vector<Stay> stays_;
  std::size_t first_ = 0;
};

}  // namespace memgrove::memory
