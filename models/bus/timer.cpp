#define SC_INCLUDE_DYNAMIC_PROCESSES
#include "bus/timer.hpp"

#include <array>
#include <bit>
#include <vector>

namespace memgrove::bus {

// Up to 64 timers, each a bit of a word.
struct Timer::Page {
  static constexpr std::size_t places = std::numeric_limits<Set>::digits;

  Set members = 0;
  Set waiting = 0;
  Set due = 0;
  // Those of the waiting that come first, and when.
  Set soonest = 0;
  Time soonest_at = never;
  std::array<Time, places> instants{};
  std::array<Timer*, places> timers{};

  void consider(Set timer, Time at) {
    soonest = (at < soonest_at ? 0 : soonest) | (at <= soonest_at ? timer : 0);
    soonest_at = std::min(soonest_at, at);
  }

  void find_soonest() {
    soonest = 0;
    soonest_at = never;
    for (Set rest = waiting; rest != 0; rest &= rest - 1) {
      consider(rest & -rest, instants[std::countr_zero(rest)]);
    }
  }

  void act_in_turn() {
    for (Set later = ~Set{0}; (due & later) != 0;) {
      Timer& timer = *timers[std::countr_zero(due & later)];
      later = ~(2 * timer.bit_ - 1);
      due &= ~timer.bit_;
      timer.due_ = never;
      timer.action_();
    }
  }
};

// Timers that are due act in the order in which they were made, round after round until none is.
class Timer::Agenda {
 public:
  static std::shared_ptr<Agenda> shared() {
    static std::weak_ptr<Agenda> current;
    std::shared_ptr<Agenda> agenda = current.lock();
    if (!agenda) {
      current = agenda = std::make_shared<Agenda>();
    }
    return agenda;
  }

  Agenda() {
    sc_core::sc_spawn_options options;
    options.spawn_method();
    options.set_sensitivity(&wake_);
    sc_core::sc_spawn([this] { run(); }, sc_core::sc_gen_unique_name("timers"), &options);
  }

  Page& last_page_with_room() {
    if (pages_.empty() || std::countl_zero(pages_.back()->members) == 0) {
      pages_.push_back(std::make_unique<Page>());
    }
    return *pages_.back();
  }

  void notice(Page& page, Set timer, Time at) {
    if (running_ && at <= now()) {
      page.waiting &= ~timer;
      page.due |= timer;
      return;
    }
    page.waiting |= timer;
    at = page.instants[std::countr_zero(timer)] = std::max(at, now());
    if (!running_) {
      page.consider(timer, at);
      wake_.notify(delay_until(at));
    }
  }

 private:
  void run() {
    for (const auto& page : pages_) {
      page->due = page->soonest_at <= now() ? page->soonest : 0;
      page->waiting &= ~page->due;
    }

    running_ = true;
    while (std::ranges::any_of(pages_, [](const auto& page) { return page->due != 0; })) {
      // NOLINTNEXTLINE(modernize-loop-convert): an action may add timers
      for (std::size_t i = 0; i < pages_.size(); ++i) {
        pages_[i]->act_in_turn();
      }
    }
    running_ = false;

    Time next = never;
    for (const auto& page : pages_) {
      page->find_soonest();
      next = std::min(next, page->soonest_at);
    }
    if (next != never) {
      wake_.notify(delay_until(next));
    }
  }

  std::vector<std::unique_ptr<Page>> pages_;
  sc_core::sc_event wake_;
  bool running_ = false;
};

Timer::Timer(std::function<void()> action)
    : action_(std::move(action)),
      agenda_(Agenda::shared()),
      page_(agenda_->last_page_with_room()),
      bit_(Set{1} << std::bit_width(page_.members)) {
  page_.members |= bit_;
  page_.timers[std::countr_zero(bit_)] = this;
}

Timer::~Timer() {
  for (Set* set : {&page_.members, &page_.waiting, &page_.due, &page_.soonest}) {
    *set &= ~bit_;
  }
}

void Timer::bring_forward(Time at) {
  due_ = at;
  agenda_->notice(page_, bit_, at);
}

// Threads take turns to watch. Two at once would each see the other's wait as activity, for ever.
void wait_until_idle() {
  static std::weak_ptr<sc_core::sc_event> current_turn;
  while (const sc_core::sc_event* other_turn_ends = current_turn.lock().get()) {
    sc_core::wait(*other_turn_ends);
  }
  const auto turn_ends = std::make_shared<sc_core::sc_event>();
  current_turn = turn_ends;
  while (sc_core::sc_pending_activity()) {
    sc_core::wait(sc_core::sc_time_to_pending_activity());
  }
  turn_ends->notify();
}

}  // namespace memgrove::bus
