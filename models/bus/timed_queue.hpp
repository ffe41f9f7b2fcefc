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
    if (empty()) {
      first_ = {at, pushed_++, item};
    } else {
      push_among_others({at, pushed_++, item});
    }
    timer_.arm(at);
  }

  // Hands every item to `take` now, in place of delivering it.
  template <typename Take>
  void drain(Take take) {
    while (!empty()) {
      take(pop());
    }
  }

  std::size_t size() const { return empty() ? 0 : 1 + others_.size(); }
  bool empty() const { return first_.at == never; }

 private:
  struct Entry {
    Time at = never;
    std::uint64_t order = 0;
    Item item{};

    bool operator>(const Entry& other) const {
      return std::tie(at, order) > std::tie(other.at, other.order);
    }
  };

  void push_among_others(Entry entry) {
    if (entry.at < first_.at) {
      std::swap(entry, first_);
    }
    others_.push(std::move(entry));
  }

  Item pop() {
    Item item = std::move(first_.item);
    first_.at = never;
    if (!others_.empty()) {
      first_ = others_.top();
      others_.pop();
    }
    return item;
  }

  void deliver_due() {
    for (const Time current = now(); first_.at <= current;) {
      deliver_(pop());
    }
    timer_.arm(first_.at);
  }

  std::function<void(Item)> deliver_;
  // Most queues seldom hold a second item, and then need no heap.
  Entry first_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> others_;
  std::uint64_t pushed_ = 0;
  Timer timer_;
};

}  // namespace memgrove::bus
