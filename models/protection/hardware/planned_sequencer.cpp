#include "protection/hardware/planned_sequencer.hpp"

#include <algorithm>

namespace memgrove::protection {

void PlannedSequencer::admit(Flight& flight) {
  Playing& added = playing_.emplace_back(flight);
  mode_.plan(flight.job, flight.shape, added.plan);
  added.happened = {flight.admitted, *flight.admitted + flight.data_delay};
  added.happened.resize(added.plan.events());
  added.steps_left = added.plan.events() - Plan::given_events;
}

template <typename Perform>
void PlannedSequencer::advance(Plan::Track track, Cycle now, Perform perform) {
  for (Playing& job : playing_) {
    std::size_t& next = job.next[static_cast<std::size_t>(track)];
    if (next == job.plan.steps(track).size()) {
      continue;
    }
    const Plan::Step& step = job.plan.steps(track)[next];
    const auto is_past = [&](const Plan::Event& event) {
      return job.happened[event.number] && *job.happened[event.number] + event.delay <= now;
    };
    if (std::ranges::all_of(step.waits, is_past)) {
      perform(step);
      job.happened[step.number] = now;
      ++next;
      --job.steps_left;
    }
    return;
  }
}

void PlannedSequencer::step(Cycle now, CorePorts& ports) {
  for (const Role role : {Role::helper, Role::inverse, Role::cipher}) {
    CorePort& port = ports[static_cast<std::size_t>(role)];
    const CoreData* result = port.core != nullptr ? port.core->result() : nullptr;
    port.taking = result == nullptr;
    if (result != nullptr) {
      advance(Plan::take_track(role), now, [&](const Plan::Step& step) {
        step.use(*result);
        port.taking = true;
      });
    }
  }
  for (const Plan::Track track : {Plan::Track::first_stage, Plan::Track::second_stage}) {
    advance(track, now, [](const Plan::Step& step) { step.action(); });
  }
  for (const Role role : {Role::cipher, Role::inverse, Role::helper}) {
    CorePort& port = ports[static_cast<std::size_t>(role)];
    port.offered = nullptr;
    if (port.core != nullptr && port.core->ready(port.taking)) {
      advance(Plan::issue_track(role), now, [&](const Plan::Step& step) {
        port.offered = &(inputs_[static_cast<std::size_t>(role)] = step.input());
      });
    }
  }
  retire(now);
}

void PlannedSequencer::retire(Cycle now) {
  playing_.remove_if([now](Playing& job) {
    Flight& flight = job.flight;
    if (const auto decrypted = job.happened[job.plan.decrypted.number]) {
      flight.decrypted = *decrypted - *flight.admitted;
    }
    if (job.steps_left > 0) {
      return false;
    }
    const Plan::Event released = job.plan.released;
    flight.released = *job.happened[released.number] + released.delay - *flight.admitted;
    flight.finished = now - *flight.admitted;
    return true;
  });
}

}  // namespace memgrove::protection
