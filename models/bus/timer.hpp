#pragma once

#include <functional>
#include <limits>
#include <memory>

#include "bus/tlm.hpp"

namespace memgrove::bus {

inline constexpr Time never = std::numeric_limits<Time>::max();

// Calls an action at a simulated instant, from a method process and never from inside `arm`. All
// timers share one process, so that a chain of work at one instant costs the kernel one activation.
class Timer {
 public:
  explicit Timer(std::function<void()> action);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer();

  // The earliest request wins, and is then forgotten. An instant in the past means now.
  void arm(Time at) {
    if (at < due_) {
      bring_forward(at);
    }
  }

 private:
  struct Page;
  class Agenda;
  using Set = std::uint64_t;

  void bring_forward(Time at);

  std::function<void()> action_;
  std::shared_ptr<Agenda> agenda_;
  Page& page_;
  Set bit_;
  Time due_ = never;
};

// Makes a thread wait until nothing else is left to happen. Several may wait, and return in turn.
void wait_until_idle();

}  // namespace memgrove::bus
