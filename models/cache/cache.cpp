#include "cache/cache.hpp"

#include "cache/blocking_controller.hpp"
#include "cache/overlapping_controller.hpp"

namespace memgrove::cache {

Cache::Cache(const sc_core::sc_module_name& name, const CacheSettings& settings,
             std::uint64_t clock_hertz, std::uint64_t memory_bytes, bus::Timing timing)
    : sc_module(name), contents_(settings) {
  if (timing == bus::Timing::lt) {
    blocking_ = std::make_unique<BlockingController>(settings, clock_hertz, memory_bytes, contents_,
                                                     downstream);
  } else {
    overlapping_ = std::make_unique<OverlappingController>(settings, clock_hertz, memory_bytes,
                                                           contents_, downstream);
    upstream.register_nb_transport_fw(this, &Cache::nb_transport_fw);
    downstream.register_nb_transport_bw(this, &Cache::nb_transport_bw);
  }
  upstream.register_b_transport(this, &Cache::b_transport);
  upstream.register_transport_dbg(this, &Cache::transport_dbg);
  upstream.register_get_direct_mem_ptr(this, &Cache::get_direct_mem_ptr);
}

Cache::~Cache() = default;

void Cache::end_of_elaboration() {
  for (unsigned port = 0; overlapping_ && port < upstream.size(); ++port) {
    overlapping_->intake().add_port(*upstream[static_cast<int>(port)]);
  }
}

void Cache::start_of_simulation() {
  if (blocking_) {
    blocking_->look_below();
  }
}

std::string Cache::waiting_for() const {
  return overlapping_ ? overlapping_->waiting_for() : "";
}

void Cache::b_transport(int /*port*/, bus::Payload& payload, sc_core::sc_time& delay) {
  if (blocking_) {
    blocking_->b_transport(payload, delay);
  } else {
    overlapping_->intake().b_transport(payload, delay);
  }
}

tlm::tlm_sync_enum Cache::nb_transport_fw(int port, bus::Payload& payload, tlm::tlm_phase& phase,
                                          sc_core::sc_time& delay) {
  return overlapping_->intake().port(port).receive(payload, phase, delay);
}

tlm::tlm_sync_enum Cache::nb_transport_bw(bus::Payload& payload, tlm::tlm_phase& phase,
                                          sc_core::sc_time& delay) {
  return overlapping_->requester().receive(payload, phase, delay);
}

unsigned Cache::transport_dbg(int /*port*/, bus::Payload& payload) {
  // An interconnect below may change the payload's.
  const Address address = payload.get_address();
  const unsigned done = downstream->transport_dbg(payload);
  const Transfer served{address, bus::data_of(payload).first(done)};
  // Newer copies come later.
  served.for_each_block(line_bytes, [&](const Transfer& part) {
    if (overlapping_) {
      overlapping_->serve_debug(part, payload.is_write());
    }
    contents_.serve_debug(part, payload.is_write());
  });
  return done;
}

bool Cache::get_direct_mem_ptr(int /*port*/, bus::Payload& payload, tlm::tlm_dmi& dmi) {
  if (auto* request = payload.get_extension<bus::CachedLinesRequest>()) {
    request->lines = &contents_.visible();
    request->blocking = blocking_.get();
  }
  dmi.init();
  return false;
}

}  // namespace memgrove::cache
