#pragma once

#include <deque>
#include <memory>

#include "protection/hardware/sequencer.hpp"
#include "protection/hardware/unit_design.hpp"

namespace memgrove::protection {

// The blocks of one unit, each in C++ or in RTL.
struct UnitParts {
  // All of them as C++ twins.
  explicit UnitParts(const UnitDesign& design);

  // Gives the RTL blocks their clock edge. It owns them, and so comes first.
  std::function<void(Time now, Time period)> clock{};
  std::unique_ptr<Sequencer> sequencer;
  std::array<std::unique_ptr<Core>, roles> cores{};
};

// Puts Verilated blocks in place of twins, without this library depending on them.
class RtlProvider {
 public:
  virtual ~RtlProvider() = default;

  // `instance` names a unit of the engine. It is empty for one that is only measured.
  virtual UnitParts build(const UnitDesign& design, const std::string& instance) = 0;
};

// One unit, cycle by cycle. It keeps a time of its own, which moves only when a result is asked
// for and jumps over idle stretches.
class Datapath {
 public:
  // In which of the unit's cycles a core took its first input, and from which it had room again.
  struct CoreUse {
    std::optional<Cycle> first{};
    Cycle free = 0;
  };

  Datapath(const UnitDesign& design, UnitParts parts);

  // The job joins those in the pipelines at its start. If this unit's time is past that, it joins
  // as soon as the job before has left room.
  void enqueue(std::shared_ptr<Flight> flight);

  // Runs until the flight has reached a milestone. Throws Failure if the unit stops moving.
  Cycle run_until(const Flight& flight, std::optional<Cycle> Flight::* milestone);

  // Admits no job before this cycle.
  void rest(Cycle until) { room_from_ = std::max(room_from_, until); }
  // Since the last call.
  std::array<CoreUse, roles> take_core_use() { return std::exchange(use_, {}); }

 private:
  // Far above the latency of any core.
  static constexpr Cycle most_quiet_cycles = 100'000;

  Time local_time() const { return origin_ + design_.time_of(now_ - origin_cycle_); }
  void step();
  [[noreturn]] void fail(const Flight& flight, const std::string& cause) const;

  const UnitDesign& design_;
  const Time period_;
  UnitParts parts_;
  CorePorts ports_{};
  std::deque<std::shared_ptr<Flight>> waiting_;  // By start.
  std::vector<std::shared_ptr<Flight>> running_;
  Cycle now_ = 0;
  Cycle room_from_ = 0;
  // The last input of a core, or the arrival of a message if that is later.
  Cycle quiet_from_ = 0;
  Cycle origin_cycle_ = 0;
  Time origin_ = 0;
  std::array<CoreUse, roles> use_{};
  // Inputs that each core has yet to answer.
  std::array<std::uint64_t, roles> owed_{};
};

}  // namespace memgrove::protection
