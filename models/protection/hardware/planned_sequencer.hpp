#pragma once

#include <list>

#include "protection/hardware/sequencer.hpp"
#include "protection/modes/mode.hpp"

namespace memgrove::protection {

// The C++ twin of every RTL unit: it plays its mode's plans.
class PlannedSequencer final : public Sequencer {
 public:
  explicit PlannedSequencer(const Mode& mode) : mode_(mode) {}

  void admit(Flight& flight) override;
  void step(Cycle now, CorePorts& ports) override;

 private:
  struct Playing {
    explicit Playing(Flight& played) : flight(played) {}

    Flight& flight;
    Plan plan;
    std::vector<std::optional<Cycle>> happened;
    std::array<std::size_t, Plan::tracks> next{};
    std::size_t steps_left = 0;
  };

  // Gives the track's next step to `perform`, if it has nothing left to wait for.
  template <typename Perform>
  void advance(Plan::Track track, Cycle now, Perform perform);
  void retire(Cycle now);

  const Mode& mode_;
  std::list<Playing> playing_;
  std::array<CoreInput, roles> inputs_{};
};

}  // namespace memgrove::protection
