#include "bus/requester.hpp"

namespace memgrove::bus {

Requester::Requester(tlm::tlm_initiator_socket<>& socket, Handler answered, Handler accepted)
    : socket_(socket),
      answered_(std::move(answered)),
      accepted_(std::move(accepted)),
      later_([this](Payload* payload) {
        ready_.push_back(payload);
        offer_next();
      }),
      events_([this](Event event) { handle(event); }) {}

void Requester::send(Payload& payload, Time at) {
  ++outstanding_;
  if (at > now() || !later_.empty()) {
    later_.push(&payload, at);
  } else {
    ready_.push_back(&payload);
    offer_next();
  }
}

void Requester::withdraw(const Handler& returned) {
  later_.drain([this](Payload* payload) { ready_.push_back(payload); });
  for (; !ready_.empty(); ready_.pop_front()) {
    --outstanding_;
    returned(*ready_.front());
  }
}

void Requester::offer_next() {
  if (offered_ != nullptr || ready_.empty()) {
    return;
  }
  Payload& payload = *ready_.front();
  ready_.pop_front();
  offered_ = &payload;
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay;
  const tlm::tlm_sync_enum answer = socket_->nb_transport_fw(payload, phase, delay);
  if (answer == tlm::TLM_ACCEPTED) {
    return;
  }
  events_.push({&payload, answer == tlm::TLM_COMPLETED || phase == tlm::BEGIN_RESP},
               instant_of(delay));
  if (answer == tlm::TLM_UPDATED && phase == tlm::BEGIN_RESP) {
    phase = tlm::END_RESP;
    socket_->nb_transport_fw(payload, phase, delay);
  }
}

tlm::tlm_sync_enum Requester::receive(Payload& payload, tlm::tlm_phase& phase,
                                      sc_core::sc_time& delay) {
  if (phase == tlm::END_REQ || phase == tlm::BEGIN_RESP) {
    events_.push({&payload, phase == tlm::BEGIN_RESP}, instant_of(delay));
  }
  return phase == tlm::BEGIN_RESP ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
}

void Requester::handle(Event event) {
  // A response also ends its request.
  if (event.payload == offered_) {
    offered_ = nullptr;
    if (accepted_) {
      accepted_(*event.payload);
    }
  }
  if (event.is_response) {
    --outstanding_;
    answered_(*event.payload);
  }
  offer_next();
}

}  // namespace memgrove::bus
