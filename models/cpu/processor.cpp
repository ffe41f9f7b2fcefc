#include "cpu/processor.hpp"

#include <utility>

#include "base/errors.hpp"
#include "base/interruption.hpp"
#include "cpu/blocking_pipeline.hpp"
#include "cpu/interpreter.hpp"
#include "cpu/private_memory.hpp"
#include "cpu/window.hpp"

namespace memgrove::cpu {
namespace {

using Reason = bus::Ending::Reason;

constexpr std::uint64_t instructions_per_heartbeat = 1'000'000;
constexpr std::size_t stack_bytes = 4 * kib * Interpreter::longest_run;
// It is checked after each turn, and at the slowest clock a trace's turn takes 13 days.
constexpr Time end_of_time = os::last_day * day;

}  // namespace

Processor::Processor(const sc_core::sc_module_name& name, const CoreSettings& settings,
                     bus::Timing timing, bus::RunControl control, Loads loads)
    : sc_module(name),
      settings_(settings),
      timing_(timing),
      control_(std::move(control)),
      loads_(loads) {
  instruction_port.register_nb_transport_bw(this, &Processor::instruction_answer);
  data_port.register_nb_transport_bw(this, &Processor::data_answer);
  SC_THREAD(thread);
  set_stack_size(stack_bytes);
}

Processor::~Processor() = default;

std::uint64_t Processor::instructions() const {
  return pipeline_ ? pipeline_->retired() : 0;
}

Time Processor::finished_at() const {
  return pipeline_ ? pipeline_->now() : 0;
}

std::string Processor::waiting_for() const {
  return pipeline_ ? pipeline_->waiting_for() : "";
}

void Processor::thread() {
  catching([this] { run(); });
  // An access that fails here is older than whatever stopped the run, and so is the cause.
  catching([this] { pipeline_->fence(); });
  if (warm_ && region_ != Region::measured) {
    measured_to_ = here();
  }
  wait(bus::delay_until(pipeline_->now()));
  ending_ = stop_;
}

void Processor::catching(const std::function<void()>& work) {
  try {
    work();
  } catch (const os::GuestFault& fault) {
    stop_ = {Reason::fault, fmt::format("{} at {}", fault.what(), position({}))};
  } catch (const AccessError& error) {
    stop_ = {error.reason, fmt::format("{} at {}", error.what(), position(error.origin))};
  } catch (const InputError& error) {
    input_error_ = std::current_exception();
    stop_ = {Reason::fault, error.what()};
  } catch (const Interrupted&) {
    stop_ = {Reason::interrupted, "interrupted at " + position({})};
  }
}

void Processor::run() {
  const auto [skip, warmup, limit] = control_.windows;
  auto memory = std::make_shared<PrivateMemory>();
  auto untimed = std::make_unique<BlockingPipeline>(Timeline(settings_.clock), memory);
  const Timeline& skipped = untimed->timeline();
  pipeline_ = std::move(untimed);
  attach(*pipeline_, nullptr);

  if (run_until(skip)) {
    begin_timing(std::exchange(memory, nullptr), skipped);
    warm_ = run_until(skip + warmup);
  }
  if (warm_) {
    start_measuring();
    if (run_until(limit == 0 ? std::numeric_limits<std::uint64_t>::max() : skip + warmup + limit)) {
      stop_ = {Reason::limit, fmt::format("stopped after {} instructions", instructions())};
    }
  }

  if (!warm_) {
    throw InputError(
        "run.skip and run.warmup: {} and {} instructions leave nothing to measure of the {} in the "
        "input",
        skip, warmup, instructions());
  }
  if (region_ == Region::passed_over) {
    throw InputError(
        "run.skip and run.warmup: the program's region of interest ends within these {} "
        "instructions, and no other begins",
        skip + warmup);
  }
}

bool Processor::run_until(std::uint64_t count) {
  while (instructions() < count) {
    const Event event = advance(count - instructions());
    if (pipeline_->now() > end_of_time) {
      throw InputError("{}: the run goes beyond the {} days that can be simulated; check cpu.clock",
                       position({}), os::last_day);
    }
    if (event == Event::input_ends) {
      stop_ = {Reason::finished};
      return false;
    }
    if (event != Event::none) {
      mark(event);
    }
    if (pipeline_->keep_step() || instructions() - last_heartbeat_ >= instructions_per_heartbeat) {
      last_heartbeat_ = instructions();
      if (control_.heartbeat && !control_.heartbeat(instructions())) {
        throw Interrupted();
      }
    }
  }
  return true;
}

void Processor::begin_timing(const std::shared_ptr<PrivateMemory>& memory,
                             const Timeline& skipped) {
  memory->copy_to(*data_port[0]);
  std::unique_ptr<Pipeline> timed;
  if (timing_ == bus::Timing::lt) {
    timed = std::make_unique<BlockingPipeline>(skipped, *instruction_port[0], *data_port[0]);
  } else {
    auto window = std::make_unique<Window>(settings_, skipped, instruction_port, data_port,
                                           loads_ == Loads::are_used ? memory : nullptr);
    window_ = window.get();
    timed = std::move(window);
  }
  skipping_ = false;
  attach(*timed, window_);
  pipeline_ = std::move(timed);
}

// The platform's figures cover one unbroken stretch: the first region that outlasts the warm-up.
void Processor::mark(Event event) {
  const bool begins = event == Event::region_begins;
  if (region_ == Region::measured || region_ == (begins ? Region::open : Region::passed_over)) {
    if (!std::exchange(has_ignored_mark_, true)) {
      warn(fmt::format(
          "the mark in instruction {} is ignored: one region of interest is measured, from its "
          "first begin to its first end",
          instructions()));
    }
  } else if (begins) {
    region_ = Region::open;
    if (warm_) {
      start_measuring();
    }
  } else if (warm_) {
    pipeline_->fence();
    region_ = Region::measured;
    measured_to_ = here();
    tell_platform(control_.stop_measuring);
  } else {
    region_ = Region::passed_over;
  }
}

void Processor::start_measuring() {
  pipeline_->fence();
  tell_platform(control_.start_measuring);
  measured_from_ = measured_to_ = here();
}

void Processor::tell_platform(const std::function<void()>& listener) {
  if (!listener) {
    return;
  }
  if (timing_ == bus::Timing::at) {
    wait(bus::delay_until(pipeline_->now()));
    bus::wait_until_idle();
    pipeline_->sleep_until(bus::now());
  }
  listener();
}

Processor::Point Processor::here() const {
  return {pipeline_->retired(), pipeline_->now()};
}

tlm::tlm_sync_enum Processor::instruction_answer(bus::Payload& payload, tlm::tlm_phase& phase,
                                                 sc_core::sc_time& delay) {
  return window_->instruction_requester().receive(payload, phase, delay);
}

tlm::tlm_sync_enum Processor::data_answer(bus::Payload& payload, tlm::tlm_phase& phase,
                                          sc_core::sc_time& delay) {
  return window_->data_requester().receive(payload, phase, delay);
}

}  // namespace memgrove::cpu
