#include "protection/modes/plan.hpp"

namespace memgrove::protection {

Plan::Track Plan::issue_track(Role role) {
  constexpr std::array of{Track::issue_cipher, Track::issue_inverse, Track::issue_helper};
  return of[static_cast<std::size_t>(role)];
}

Plan::Track Plan::take_track(Role role) {
  constexpr std::array of{Track::take_cipher, Track::take_inverse, Track::take_helper};
  return of[static_cast<std::size_t>(role)];
}

Plan::Call Plan::call(Role role, const Waits& waits, Input input, Use use, Event room) {
  const Event issued = add(issue_track(role), {events_, waits, std::move(input)});
  return {issued, add(take_track(role), {events_, {issued, room}, {}, std::move(use)})};
}

Plan::Event Plan::stage(Track track, const Waits& waits, std::function<void()> action) {
  return add(track, {events_, waits, {}, {}, std::move(action)});
}

Plan::Event Plan::add(Track track, Step step) {
  steps_[static_cast<std::size_t>(track)].push_back(std::move(step));
  return {events_++};
}

}  // namespace memgrove::protection
