#pragma once

#include <optional>

#include "protection/hardware/job_copy.hpp"
#include "protection/modes/job_shape.hpp"
#include "protection/modes/plan.hpp"

namespace memgrove::protection {

// A job on its way through a unit.
struct Flight : JobCopy {
  Flight(const CipherJob& original, const JobShape& job_shape)
      : JobCopy(original), shape(job_shape) {}

  const JobShape shape;

  // What the dispatcher decided: when the job starts, how many cycles later its message is there,
  // and for how many cycles no other job may follow.
  Time start = 0;
  Cycle data_delay = 0;
  Cycle occupancy = 0;

  // The unit's cycle in which it started.
  std::optional<Cycle> admitted{};
  // Cycles from then until its plaintext was whole, the unit could turn to another job, and its
  // last result was out.
  std::optional<Cycle> decrypted{};
  Cycle released = 0;
  std::optional<Cycle> finished{};
};

// What a unit drives a core with in one cycle.
struct CorePort {
  Core* core = nullptr;
  const CoreInput* offered = nullptr;
  bool taking = true;
};
using CorePorts = std::array<CorePort, roles>;

// A unit without its cores, in C++ or in RTL.
class Sequencer {
 public:
  virtual ~Sequencer() = default;

  // The flight stays in place until it has finished.
  virtual void admit(Flight& flight) = 0;
  // Works out one cycle: sets the ports, and notes what becomes of the flights.
  virtual void step(Cycle now, CorePorts& ports) = 0;
};

}  // namespace memgrove::protection
