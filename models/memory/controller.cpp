#include "memory/controller.hpp"

#include <fmt/core.h>

#include "bus/foresight.hpp"
#include "memory/approximate_timing.hpp"
#include "memory/loose_timing.hpp"

namespace memgrove::memory {

Controller::Controller(const sc_core::sc_module_name& name, const MemorySettings& settings,
                       std::uint64_t capacity, std::uint64_t data_bytes, bus::Timing timing)
    : sc_module(name), settings_(settings), store_(capacity, data_bytes, statistics_) {
  settings.check();
  const bool has_banks = settings.technology != Technology::fixed;
  if (timing == bus::Timing::lt) {
    upstream.register_b_transport(this, &Controller::b_transport);
    if (has_banks) {
      loose_ = std::make_unique<LooseTiming>(settings, statistics_);
    }
  } else {
    upstream.register_nb_transport_fw(this, &Controller::nb_transport_fw);
    responder_.emplace([this] { return upstream.operator->(); },
                       [this](bus::Payload& payload) { arrived(payload); });
    if (has_banks) {
      approximate_ = std::make_unique<ApproximateTiming>(settings, store_, statistics_, *responder_,
                                                         observer_);
    }
  }
  upstream.register_transport_dbg(this, &Controller::transport_dbg);
}

Controller::~Controller() = default;

MemoryStatistics Controller::statistics() const {
  if (loose_) {
    loose_->catch_up(bus::now());
  }
  MemoryStatistics result = statistics_;
  result.refreshes = refreshes_so_far() - refreshes_at_reset_;
  if (loose_) {
    result.queued_writes = loose_->queued_writes();
  } else if (approximate_) {
    result.queued_writes = approximate_->queued().write;
  }
  return result;
}

void Controller::reset_statistics() {
  refreshes_at_reset_ += statistics().refreshes;
  statistics_ = {};
}

std::uint64_t Controller::refreshes_so_far() const {
  const Time interval = DeviceTiming(settings_).refi;
  return interval == 0 ? 0 : bus::now() / interval * settings_.channels * settings_.ranks;
}

std::string Controller::waiting_for() const {
  if (responder_ && responder_->blocked_responses() > 0) {
    return fmt::format("its initiator to take {} responses", responder_->blocked_responses());
  }
  const auto queued = approximate_ ? approximate_->queued() : ByDirection<std::size_t>{};
  return queued.read + queued.write == 0
             ? ""
             : fmt::format("the device to serve {} reads and {} writes", queued.read, queued.write);
}

void Controller::b_transport(bus::Payload& payload, sc_core::sc_time& delay) {
  if (bus::accept(payload, store_.capacity())) {
    delay = bus::delay_until(serve(payload, bus::instant_of(delay)));
  }
}

tlm::tlm_sync_enum Controller::nb_transport_fw(bus::Payload& payload, tlm::tlm_phase& phase,
                                               sc_core::sc_time& delay) {
  return responder_->receive(payload, phase, delay);
}

unsigned Controller::transport_dbg(bus::Payload& payload) {
  if (const auto* foresight = payload.get_extension<bus::Foresight>()) {
    for (const Address address : foresight->addresses) {
      foresight->when == bus::Foresight::When::next ? store_.expect(address)
                                                    : store_.expect_later(address);
    }
    return 0;
  }
  const Transfer whole = bus::debug_transfer_of(payload, store_.capacity());
  whole.for_each_block(line_bytes,
                       [&](const Transfer& part) { store_.move(part, payload.is_write()); });
  return static_cast<unsigned>(whole.data.size());
}

void Controller::arrived(bus::Payload& payload) {
  const bool sound = bus::accept(payload, store_.capacity());
  if (sound && approximate_) {
    approximate_->begin();
    return;
  }
  responder_->take();
  responder_->respond(payload, sound ? serve(payload, bus::now()) : bus::now());
}

// Inline for speed: every loosely timed access comes through here.
inline Time Controller::serve(bus::Payload& payload, Time at) {
  const bool is_write = payload.is_write();
  Time done = at;
  bus::transfer_of(payload).for_each_block(line_bytes, [&](const Transfer& part) {
    if (!loose_) {
      statistics_.count_device_access(is_write);
      done = at + (is_write ? settings_.write_latency : settings_.read_latency);
    } else if (is_write) {
      done = loose_->write(part.address, part.replaces(line_bytes), done);
    } else {
      done = std::max(done, loose_->read(part.address, at));
    }
    store_.move_and_count(part, is_write);
  });
  return done;
}

}  // namespace memgrove::memory
