#include "engine/engine.hpp"

#include <stdexcept>

#include "engine/blocking_server.hpp"
#include "engine/overlapping_server.hpp"

namespace memgrove::engine {

Engine::Engine(const sc_core::sc_module_name& name, protection::Design design, bus::Timing timing)
    : sc_module(name) {
  if (timing == bus::Timing::lt) {
    blocking_ = std::make_unique<BlockingServer>(std::move(design), downstream);
    server_ = blocking_.get();
    upstream.register_b_transport(this, &Engine::b_transport);
  } else {
    overlapping_ = std::make_unique<OverlappingServer>(std::move(design), upstream, downstream);
    server_ = overlapping_.get();
    upstream.register_nb_transport_fw(this, &Engine::nb_transport_fw);
    downstream.register_nb_transport_bw(this, &Engine::nb_transport_bw);
  }
  upstream.register_transport_dbg(this, &Engine::transport_dbg);
}

Engine::~Engine() = default;

void Engine::reset_statistics() {
  server_->requests = {};
  server_->port().lines = {};
  server_->units.reset_statistics();
  server_->scheme->statistics.reset(design().layout.depth());
}

OverlappingServer& Engine::overlapping() const {
  if (!overlapping_) {
    throw std::logic_error("cut_power and observe_work need an engine with approximate timing");
  }
  return *overlapping_;
}

void Engine::cut_power() {
  overlapping().cut_power();
}

void Engine::observe_work(std::function<void()> event,
                          std::function<void(const protection::CipherJob&)> job_ended) {
  overlapping().port().on_event = std::move(event);
  overlapping().port().on_job_end = std::move(job_ended);
}

std::string Engine::waiting_for() const {
  return overlapping_ ? overlapping_->waiting_for() : "";
}

void Engine::b_transport(bus::Payload& payload, sc_core::sc_time& delay) {
  blocking_->b_transport(payload, delay);
}

tlm::tlm_sync_enum Engine::nb_transport_fw(bus::Payload& payload, tlm::tlm_phase& phase,
                                           sc_core::sc_time& delay) {
  return overlapping_->responder().receive(payload, phase, delay);
}

tlm::tlm_sync_enum Engine::nb_transport_bw(bus::Payload& payload, tlm::tlm_phase& phase,
                                           sc_core::sc_time& delay) {
  return overlapping_->port().requester().receive(payload, phase, delay);
}

unsigned Engine::transport_dbg(bus::Payload& payload) {
  const protection::Layout& layout = design().layout;
  if (const auto* foresight = payload.get_extension<bus::Foresight>()) {
    for (const Address address : foresight->addresses) {
      server_->port().foresee(layout, address, foresight->when);
    }
    return 0;
  }
  unsigned done = 0;
  bool reached = !failure();
  bus::debug_transfer_of(payload, layout.data_bytes())
      .for_each_block(layout.leaves().node_bytes, [&](const Transfer& part) {
        reached = reached && server_->scheme->debug_access(part, payload.is_write());
        done += reached ? static_cast<unsigned>(part.data.size()) : 0;
      });
  return done;
}

}  // namespace memgrove::engine
