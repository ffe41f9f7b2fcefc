#include "engine/blocking_server.hpp"

#include <mutex>

namespace memgrove::engine {

BlockingServer::BlockingServer(protection::Design wanted, tlm::tlm_initiator_socket<>& memory)
    : Server(std::move(wanted)), port_(memory, units), in_progress_(design.engine.max_requests) {
  scheme = protection::make_scheme(design, ciphers, port_);
}

void BlockingServer::b_transport(bus::Payload& payload, sc_core::sc_time& delay) {
  const Time arrival = bus::instant_of(delay);
  const std::scoped_lock guard(in_use_);
  std::optional<RequestRecord> record = receive(payload, arrival);
  if (!record) {
    delay = bus::delay_until(arrival);
    return;
  }

  const Time start = in_progress_.available(arrival);
  try {
    Time end = start;
    bus::transfer_of(payload).for_each_block(leaf_bytes(), [&](const Transfer& part) {
      end = std::max(end, serve(part, start, *record));
    });
    in_progress_.hold_until(end);
    complete(*record);
    delay = bus::delay_until(record->answered());
  } catch (const protection::Failure& failed) {
    failure = failed;
    payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
    delay = bus::delay_until(std::max(arrival, failed.time));
  }
}

Time BlockingServer::serve(const Transfer& part, Time start, RequestRecord& record) {
  std::optional<protection::Outcome> early;
  const protection::EarlyRelease release = [&early](const auto& outcome) { early = outcome; };
  const protection::Outcome outcome =
      (record.is_write ? scheme->write(part, start)
                       : scheme->read(part, start, releases_early() ? &release : nullptr))
          .result();
  record.include(start, early.value_or(outcome));
  return scheme->needs_tidying() ? scheme->tidy(outcome.done).result() : outcome.done;
}

}  // namespace memgrove::engine
