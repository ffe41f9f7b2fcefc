#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <functional>
#include <memory>
#include <vector>

#include "protection/hardware/core.hpp"

namespace memgrove::protection {

// What a unit uses each of its cores for.
enum class Role { cipher, inverse, helper };
inline constexpr std::size_t roles = 3;

// The issue schedule of one job: every call of a core, what it waits for, and how its values come
// about. Played on the cores' twins it gives the job's timing, and on RTL cores its results too.
//
// Each step lies on a track, which does one step a cycle, in order, also from one job to the next.
// Within a cycle the tracks move in the order of `Track`, so a step can follow another in the same
// cycle only from a later track.
class Plan {
 public:
  enum class Track {
    take_helper,
    take_inverse,
    take_cipher,
    first_stage,  // For work between cores, such as adding a pad.
    second_stage,
    issue_cipher,
    issue_inverse,
    issue_helper
  };
  static constexpr std::size_t tracks = 8;

  // The cycle in which a step is done, plus a delay.
  struct Event {
    std::size_t number = 0;
    Cycle delay = 0;

    Event operator+(Cycle cycles) const { return {number, delay + cycles}; }
  };
  // The job starts, with its nonces; and its message is there.
  static const Event start;
  static const Event data;
  static constexpr std::size_t given_events = 2;

  using Waits = boost::container::static_vector<Event, 3>;
  using Input = std::function<CoreInput()>;
  using Use = std::function<void(const CoreData&)>;

  struct Step {
    std::size_t number;
    Waits waits;
    Input input{};
    Use use{};
    std::function<void()> action{};
  };

  struct Call {
    Event issued;
    Event taken;
  };

  // The result stays in the core, and holds up those behind it, until `room`.
  Call call(Role role, const Waits& waits, Input input, Use use, Event room = start);
  Event stage(Track track, const Waits& waits, std::function<void()> action);

  // Storage for the steps' values, which lasts as long as the plan.
  template <typename Value, typename... Arguments>
  Value& keep(Arguments&&... arguments) {
    auto value = std::make_shared<Value>(std::forward<Arguments>(arguments)...);
    kept_.push_back(value);
    return *value;
  }

  const std::vector<Step>& steps(Track track) const {
    return steps_[static_cast<std::size_t>(track)];
  }
  std::size_t events() const { return events_; }

  static Track issue_track(Role role);
  static Track take_track(Role role);

  // When an opened leaf's plaintext is whole.
  Event decrypted = start;
  // When the unit can turn to the next job, if its cores do not say so.
  Event released = start;

 private:
  Event add(Track track, Step step);

  std::array<std::vector<Step>, tracks> steps_;
  std::size_t events_ = given_events;
  std::vector<std::shared_ptr<void>> kept_;
};

inline constexpr Plan::Event Plan::start{0};
inline constexpr Plan::Event Plan::data{1};

// A register round a core, such as the one that adds a mask or accumulates a tag; or the engine's
// buffer, which gives a block out in the cycle after it was written.
inline constexpr Cycle register_stage = 1;

}  // namespace memgrove::protection
