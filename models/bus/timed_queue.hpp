#pragma once

#include <queue>
#include <tuple>
#include <vector>

#include "bus/timer.hpp"

namespace memgrove::bus {

// Hands each item to a function at its instant. Items of one instant keep their order.
template <typename Item>
class TimedQueue {
 public:
  explicit TimedQueue(std::function<void(Item)> deliver)
      : deliver_(std::move(deliver)), timer_([this] { deliver_due(); }) {}

  void push(const Item& item, Time at) {
    at = std::max(at, now());
    entries_.push({at, pushed_++, item});
    timer_.arm(at);
  }

  // Hands every item to `take` now, in place of delivering it.
  template <typename Take>
  void drain(Take take) {
    for (; !entries_.empty(); entries_.pop()) {
      take(entries_.top().item);
    }
  }

  std::size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }

 private:
  struct Entry {
    Time at;
    std::uint64_t order;
    Item item;

    bool operator>(const Entry& other) const {
      return std::tie(at, order) > std::tie(other.at, other.order);
    }
  };

  void deliver_due() {
    for (const Time current = now(); !entries_.empty() && entries_.top().at <= current;) {
      const Item item = entries_.top().item;
      entries_.pop();
      deliver_(item);
    }
    if (!entries_.empty()) {
      timer_.arm(entries_.top().at);
    }
  }

  std::function<void(Item)> deliver_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> entries_;
  std::uint64_t pushed_ = 0;
  Timer timer_;
};

}  // namespace memgrove::bus
