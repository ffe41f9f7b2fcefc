#pragma once

#include <deque>

#include "bus/timed_queue.hpp"

namespace memgrove::bus {

// The initiator's half of the base protocol on one socket. It copes with every way in which a
// target may answer, and calls its owner only from a process of its own.
class Requester {
 public:
  using Handler = std::function<void(Payload&)>;

  // `answered` hears of each response at its instant. `accepted`, if given, hears before that when
  // the target has taken the request.
  Requester(tlm::tlm_initiator_socket<>& socket, Handler answered, Handler accepted = {});

  // Requests go out in the order of their instants, each once the one before has been taken. The
  // owner keeps the payload alive until it is answered. Not to be called inside nb_transport.
  void send(Payload& payload, Time at);

  // Gives back the requests that the target has not been offered. They get no answer.
  void withdraw(const Handler& returned);

  // The owner's nb_transport_bw.
  tlm::tlm_sync_enum receive(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay);

  // Sent and not yet answered, and of those, not yet taken.
  std::size_t outstanding() const { return outstanding_; }
  std::size_t not_taken() const {
    return later_.size() + ready_.size() + (offered_ != nullptr ? 1 : 0);
  }

 private:
  struct Event {
    Payload* payload;
    bool is_response;
  };

  void offer_next();
  void handle(Event event);

  tlm::tlm_initiator_socket<>& socket_;
  Handler answered_;
  Handler accepted_;
  TimedQueue<Payload*> later_;
  TimedQueue<Event> events_;
  std::deque<Payload*> ready_;
  Payload* offered_ = nullptr;
  std::size_t outstanding_ = 0;
};

}  // namespace memgrove::bus
