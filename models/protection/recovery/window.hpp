#pragma once

#include <deque>

#include "base/units.hpp"
#include "protection/task.hpp"

namespace memgrove::protection {

// Calls `start(item, at)` for each item, with at most `width` of those tasks running at once, and
// returns when the last has ended. They must not throw, since the others would be left in flight.
template <typename Items, typename Start>
Task<Time> in_window(Items& items, std::size_t width, Time at, Start start) {
  std::deque<Task<Time>> running;
  for (auto& item : items) {
    if (running.size() == width) {
      at = std::max(at, co_await running.front());
      running.pop_front();
    }
    running.push_back(start(item, at));
  }
  for (const Task<Time>& task : running) {
    at = std::max(at, co_await task);
  }
  co_return at;
}

}  // namespace memgrove::protection
