#define SC_INCLUDE_DYNAMIC_PROCESSES
#include "bus/timer.hpp"

#include <array>
#include <bit>

namespace memgrove::bus {

// The timers of one process, each a bit of a word. Those that are due act in turn, in the order in
// which they were made, round after round until none is.
class Timer::Agenda {
 public:
  // The latest one, or a new one if that is full.
  static std::shared_ptr<Agenda> with_room() {
    static std::weak_ptr<Agenda> latest;
    std::shared_ptr<Agenda> agenda = latest.lock();
    if (!agenda || std::countl_zero(agenda->members_) == 0) {
      latest = agenda = std::make_shared<Agenda>();
    }
    return agenda;
  }

  Agenda() {
    sc_core::sc_spawn_options options;
    options.spawn_method();
    options.set_sensitivity(&wake_);
    sc_core::sc_spawn([this] { run(); }, sc_core::sc_gen_unique_name("timers"), &options);
  }

  Set add(Timer& timer) {
    const auto place = static_cast<unsigned>(std::bit_width(members_));
    timers_[place] = &timer;
    members_ |= Set{1} << place;
    return Set{1} << place;
  }

  void remove(Set timer) {
    members_ &= ~timer;
    waiting_ &= ~timer;
    due_ &= ~timer;
    soonest_ &= ~timer;
  }

  void notice(Set timer, Time at) {
    if (running_ && at <= now()) {
      waiting_ &= ~timer;
      due_ |= timer;
      return;
    }
    waiting_ |= timer;
    at = instants_[std::countr_zero(timer)] = std::max(at, now());
    if (!running_) {
      consider(timer, at);
      wake_.notify(delay_until(at));
    }
  }

 private:
  static constexpr std::size_t places = std::numeric_limits<Set>::digits;

  void consider(Set timer, Time at) {
    soonest_ = (at < soonest_at_ ? 0 : soonest_) | (at <= soonest_at_ ? timer : 0);
    soonest_at_ = std::min(soonest_at_, at);
  }

  void run() {
    due_ = soonest_at_ <= now() ? soonest_ : 0;
    waiting_ &= ~due_;

    running_ = true;
    for (Set rest_of_round = 0; due_ != 0;) {
      const Set candidates = (due_ & rest_of_round) != 0 ? due_ & rest_of_round : due_;
      Timer& timer = *timers_[std::countr_zero(candidates)];
      rest_of_round = ~(2 * timer.bit_ - 1);
      due_ &= ~timer.bit_;
      timer.due_ = never;
      timer.action_();
    }
    running_ = false;

    soonest_ = 0;
    soonest_at_ = never;
    for (Set rest = waiting_; rest != 0; rest &= rest - 1) {
      consider(rest & -rest, instants_[std::countr_zero(rest)]);
    }
    if (soonest_at_ != never) {
      wake_.notify(delay_until(soonest_at_));
    }
  }

  std::array<Timer*, places> timers_{};
  // Of those that are waiting.
  std::array<Time, places> instants_{};
  Set soonest_ = 0;
  Time soonest_at_ = never;
  Set members_ = 0;
  Set waiting_ = 0;
  Set due_ = 0;
  sc_core::sc_event wake_;
  bool running_ = false;
};

Timer::Timer(std::function<void()> action)
    : action_(std::move(action)), agenda_(Agenda::with_room()), bit_(agenda_->add(*this)) {}

Timer::~Timer() {
  agenda_->remove(bit_);
}

void Timer::bring_forward(Time at) {
  due_ = at;
  agenda_->notice(bit_, at);
}

void wait_until_idle() {
  while (sc_core::sc_pending_activity()) {
    sc_core::wait(sc_core::sc_time_to_pending_activity());
  }
}

}  // namespace memgrove::bus
