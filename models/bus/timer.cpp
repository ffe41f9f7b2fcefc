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
  }

  void notice(Set timer, Time at) {
    if (!running_) {
      waiting_ |= timer;
      wake_.notify(delay_until(at));
    } else if (at <= now()) {
      waiting_ &= ~timer;
      due_ |= timer;
    } else {
      waiting_ |= timer;
    }
  }

 private:
  Timer& first_of(Set set) const { return *timers_[std::countr_zero(set)]; }

  void run() {
    for (Set rest = waiting_; rest != 0; rest &= rest - 1) {
      due_ |= first_of(rest).due_ <= now() ? first_of(rest).bit_ : 0;
    }
    waiting_ &= ~due_;

    running_ = true;
    for (Set rest_of_round = 0; due_ != 0;) {
      Timer& timer = first_of((due_ & rest_of_round) != 0 ? due_ & rest_of_round : due_);
      rest_of_round = ~(2 * timer.bit_ - 1);
      due_ &= ~timer.bit_;
      timer.due_ = never;
      timer.action_();
    }
    running_ = false;

    Time next = never;
    for (Set rest = waiting_; rest != 0; rest &= rest - 1) {
      next = std::min(next, first_of(rest).due_);
    }
    if (next != never) {
      wake_.notify(delay_until(next));
    }
  }

  std::array<Timer*, std::numeric_limits<Set>::digits> timers_{};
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
