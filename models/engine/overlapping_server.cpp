#include "engine/overlapping_server.hpp"

#include <fmt/core.h>

namespace memgrove::engine {

using protection::Outcome;

OverlappingServer::OverlappingServer(protection::Design wanted, tlm::tlm_target_socket<>& upstream,
                                     tlm::tlm_initiator_socket<>& memory)
    : Server(std::move(wanted)),
      port_(memory, units, [this](const protection::Failure& failed) { fail(failed); }),
      responder_([&upstream] { return upstream.operator->(); },
                 [this](bus::Payload& /*payload*/) {
                   offered_at_ = bus::now();
                   admit();
                 }),
      slots_(design.engine.max_requests),
      ending_([this](Request* request) { retire(*request); }),
      alarm_([this] { refuse_all(); }) {
  scheme = protection::make_scheme(design, ciphers, port_);
  OverlappingServer::forget_requests();
}

void OverlappingServer::forget_requests() {
  free_slots_.clear();
  for (Request& slot : slots_) {
    slot.parts.clear();
    free_slots_.push_back(&slot);
  }
  leaves_ = {};
  port_.resume();
}

void OverlappingServer::admit() {
  bus::Payload* payload = responder_.offered();
  if (payload == nullptr || (free_slots_.empty() && !failure)) {
    return;
  }
  responder_.take();
  const std::optional<RequestRecord> record = receive(*payload, offered_at_);
  if (!record) {
    responder_.respond(*payload, failure ? failure->time : 0);
    return;
  }

  Request& request = *free_slots_.back();
  free_slots_.pop_back();
  request.payload = payload;
  request.record = *record;
  request.end = 0;
  const Address last = record->address + record->length - 1;
  request.unanswered = request.running =
      design.layout.leaf_at(last) - design.layout.leaf_at(record->address) + 1;
  bus::transfer_of(*payload).for_each_block(
      leaf_bytes(), [&](const Transfer& part) { request.parts.push_back(serve(request, part)); });
}

protection::Task<bool> OverlappingServer::serve(Request& request, Transfer part) {
  const std::uint64_t leaf = design.layout.leaf_at(part.address);
  Turn turn{request.record.is_write};
  if (!leaves_.enter(leaf, turn)) {
    turn.granted.open();
    co_await turn.granted;
  }

  const Time start = bus::now();
  bool answered = false;
  const auto answer = [&](const Outcome& outcome) {
    if (!std::exchange(answered, true)) {
      answer_part(request, start, outcome);
    }
  };
  const protection::EarlyRelease release = std::ref(answer);
  Outcome outcome;
  try {
    const protection::Task<Outcome> task =
        turn.exclusive ? scheme->write(part, start)
                       : scheme->read(part, start, releases_early() ? &release : nullptr);
    outcome = co_await task;
  } catch (const protection::Failure& failed) {
    fail(failed);
    if (port_.halted()) {
      co_return true;
    }
    outcome.done = failed.time;
    if (!answered) {
      request.payload->set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
    }
  }
  try {
    answer(outcome);
    leaves_.leave(leaf, [](Turn& next) { next.granted.close(0); });
    Time end = outcome.done;
    if (scheme->needs_tidying()) {
      end = co_await scheme->tidy(end);
    }
    end_part(request, end);
  } catch (const protection::Failure& failed) {
    fail(failed);
  }
  co_return true;
}

void OverlappingServer::answer_part(Request& request, Time start, const Outcome& outcome) {
  request.record.include(start, outcome);
  if (--request.unanswered == 0 && !port_.halted()) {
    if (request.payload->is_response_ok()) {
      complete(request.record);
    }
    responder_.respond(*std::exchange(request.payload, nullptr), request.record.answered());
  }
}

void OverlappingServer::end_part(Request& request, Time end) {
  request.end = std::max(request.end, end);
  if (--request.running == 0 && !port_.halted()) {
    ending_.push(&request, request.end);
  }
}

void OverlappingServer::retire(Request& request) {
  request.parts.clear();
  free_slots_.push_back(&request);
  admit();
}

// The tasks that are running now go on for a moment, so the requests are refused only afterwards.
// A scheme that re-keys lets those in progress run to their ends.
void OverlappingServer::fail(const protection::Failure& failed) {
  if (!failure) {
    failure = failed;
  }
  const bool carries_on = failed.kind == protection::Failure::Kind::integrity &&
                          design.response() == protection::Response::rekey;
  if (!carries_on && !port_.halted()) {
    port_.halt();
    alarm_.arm(failed.time);
  }
}

void OverlappingServer::cut_power() {
  fail({protection::Failure::Kind::power_cut, 0, {}, bus::now()});
  port_.cut_power();
}

void OverlappingServer::refuse_all() {
  for (Request& request : slots_) {
    if (bus::Payload* payload = std::exchange(request.payload, nullptr)) {
      payload->set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
      responder_.respond(*payload, 0);
    }
  }
  admit();
}

std::string OverlappingServer::waiting_for() const {
  const bus::Requester& memory = port_.requester();
  const std::size_t busy = failure ? 0 : slots_.size() - free_slots_.size();
  if (busy + memory.outstanding() + responder_.blocked_responses() == 0) {
    return {};
  }
  return fmt::format(
      "{} requests in progress; memory has yet to answer {} accesses and to take {} of them; the "
      "initiator has yet to take {} responses",
      busy, memory.outstanding(), memory.not_taken(), responder_.blocked_responses());
}

}  // namespace memgrove::engine
