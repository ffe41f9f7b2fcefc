#include "traffic/player.hpp"

#include "base/interruption.hpp"
#include "base/slot_pool.hpp"

namespace memgrove::traffic {
namespace {

constexpr std::uint64_t requests_between_heartbeats = 1024;
constexpr std::uint64_t requests_between_syncs = 1024;

}  // namespace

Player::Player(const sc_core::sc_module_name& name, trace::RequestSource& source,
               const TrafficSettings& settings, std::uint64_t memory_bytes, std::uint64_t seed,
               bus::Timing timing, bus::RunControl control)
    : sc_module(name),
      source_(source),
      settings_(settings),
      memory_bytes_(memory_bytes),
      timing_(timing),
      control_(std::move(control)),
      pacer_(settings),
      contents_(seed, Stream::traffic_data),
      requester_(
          downstream, [this](bus::Payload& payload) { answered(payload); },
          [this](bus::Payload& /*accepted*/) { send_next(); }) {
  downstream.register_nb_transport_bw(this, &Player::nb_transport_bw);
  SC_THREAD(run);
}

void Player::run() {
  const bus::RunWindows& windows = control_.windows;
  while (done_ < windows.skip && has_request()) {
    count_done();
  }
  if (windows.warmup != 0) {
    play(windows.warmup);
  }
  if (has_request()) {
    measure();
  } else if (stop_.reason == Reason::finished) {
    refuse(
        InputError("run.skip and run.warmup: {} and {} requests leave nothing to measure of the {} "
                   "in the input",
                   windows.skip, windows.warmup, done_));
  }
  ending_ = stop_;
}

void Player::measure() {
  if (timing_ == bus::Timing::at && control_.windows.warmup != 0) {
    bus::wait_until_idle();
  }
  if (control_.start_measuring) {
    control_.start_measuring();
  }
  const Time began = bus::now();
  const std::uint64_t before = done_;
  play(control_.windows.limit != 0 ? control_.windows.limit : UINT64_MAX - done_);
  measured_time_ = bus::now() - began;
  measured_items_ = done_ - before;
  stop(Reason::limit);
}

void Player::play(std::uint64_t count) {
  window_end_ = done_ + count;
  if (done_ != 0 && has_request()) {
    pacer_.rebase(request_, bus::now());
  }
  if (timing_ == bus::Timing::lt) {
    play_blocking();
    return;
  }
  send_next();
  if (requester_.outstanding() != 0) {
    wait(drained_);
  }
}

bool Player::has_request() {
  if (stop_.reason != Reason::running) {
    return false;
  }
  try {
    is_held_ = is_held_ || source_.next(request_);
  } catch (const InputError& error) {
    refuse(error);
  } catch (const Interrupted&) {
    stop(Reason::interrupted);
  }
  if (!is_held_) {
    stop(Reason::finished);
  }
  return is_held_;
}

void Player::count_done() {
  is_held_ = false;
  ++done_;
  if (done_ % requests_between_heartbeats == 0 && control_.heartbeat &&
      !control_.heartbeat(done_)) {
    stop(Reason::interrupted);
  }
}

// Turns the held request into a transaction, and moves `at` on to when it is due. Null if refused.
Player::Transaction* Player::issue(Time& at) {
  if (request_.length > memory_bytes_ || request_.address > memory_bytes_ - request_.length) {
    refuse(InputError(
        "{}: the {} bytes at {:#x} do not lie within the {} of protected memory; addresses are "
        "placed as given, so raise protection.size",
        source_.position(), request_.length, request_.address, format_size(memory_bytes_)));
    return nullptr;
  }
  const std::optional<Time> due = pacer_.earliest(request_);
  if (!due) {
    refuse(InputError(
        "{}: this request falls beyond the {} days that can be simulated; check traffic.clock, or "
        "set trace.timestamps to ignore",
        source_.position(), Pacer::horizon / day));
    return nullptr;
  }
  at = std::max(at, *due);
  pacer_.issued(at);

  Transaction& transaction = pool_.take();
  transaction.buffer.resize(std::max<std::size_t>(transaction.buffer.size(), request_.length));
  const Bytes data = Bytes(transaction.buffer).first(request_.length);
  if (!request_.data.empty()) {
    std::ranges::copy(request_.data, data.begin());
  } else if (request_.is_write) {
    contents_.fill(data);
  }
  bus::prepare(transaction, request_.is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND,
               request_.address, data);
  count_done();
  return &transaction;
}

void Player::finish(bus::Payload& payload) {
  // Even after the input has ended, but not over an earlier failure.
  if (!payload.is_response_ok() && stop_.reason != Reason::bus_error && !input_error_) {
    stop_ = {Reason::bus_error, payload.get_response_string()};
  }
  payload.release();
}

void Player::stop(Reason reason) {
  if (stop_.reason == Reason::running) {
    stop_.reason = reason;
  }
}

void Player::refuse(const InputError& error) {
  input_error_ = std::make_exception_ptr(error);
  stop_ = {Reason::fault, error.what()};
}

void Player::play_blocking() {
  SlotPool reads(settings_.outstanding);
  SlotPool writes(settings_.posted_writes);
  Time at = bus::now();
  while (done_ < window_end_ && has_request()) {
    SlotPool& slots = request_.is_write ? writes : reads;
    at = slots.available(at);
    if (Transaction* transaction = issue(at)) {
      foresee_next();
      slots.hold_until(bus::transport(downstream, *transaction, at));
      finish(*transaction);
    }
    if (done_ % requests_between_syncs == 0) {
      wait(bus::delay_until(at));
    }
  }
  wait(bus::delay_until(std::max(reads.drained(), writes.drained())));
}

void Player::foresee_next() {
  if (done_ < window_end_ && has_request()) {
    foresight_.extension.addresses = {&request_.address, 1};
    foresight_.extension.when = bus::Foresight::When::later;
    downstream->transport_dbg(foresight_);
  }
}

// The next request waits until the target has taken the one before, which is its back-pressure.
void Player::send_next() {
  if (requester_.not_taken() != 0 || done_ == window_end_ || !has_request()) {
    return;
  }
  std::uint64_t& in_flight = request_.is_write ? writes_in_flight_ : reads_in_flight_;
  if (in_flight == (request_.is_write ? settings_.posted_writes : settings_.outstanding)) {
    return;
  }
  Time at = bus::now();
  if (Transaction* transaction = issue(at)) {
    ++in_flight;
    requester_.send(*transaction, at);
  }
}

void Player::answered(bus::Payload& payload) {
  --(payload.is_write() ? writes_in_flight_ : reads_in_flight_);
  finish(payload);
  send_next();
  if (requester_.outstanding() == 0) {
    drained_.notify();
  }
}

tlm::tlm_sync_enum Player::nb_transport_bw(bus::Payload& payload, tlm::tlm_phase& phase,
                                           sc_core::sc_time& delay) {
  return requester_.receive(payload, phase, delay);
}

std::string Player::waiting_for() const {
  if (requester_.outstanding() == 0) {
    return {};
  }
  return fmt::format("answers to {} reads and {} writes{}", reads_in_flight_, writes_in_flight_,
                     requester_.not_taken() != 0 ? ", the last of which has not been taken" : "");
}

}  // namespace memgrove::traffic
