#pragma once

#include <string>

#include "bus/responder.hpp"
#include "engine/overlapping_port.hpp"
#include "engine/server.hpp"

namespace memgrove::engine {

// Serves up to engine.max_requests requests at once over the base protocol, and leaves any further
// one untaken. Requests to one leaf keep their order; the scheme sorts out those that share a node.
class OverlappingServer : public Server {
 public:
  OverlappingServer(protection::Design wanted, tlm::tlm_target_socket<>& upstream,
                    tlm::tlm_initiator_socket<>& memory);

  OverlappingPort& port() override { return port_; }
  bus::Responder& responder() { return responder_; }

  void cut_power();

  std::string waiting_for() const;

 private:
  struct Request {
    bus::Payload* payload = nullptr;  // Null once it has been answered.
    RequestRecord record;
    // Parts, one for each leaf, that have yet to answer and to end.
    unsigned unanswered = 0;
    unsigned running = 0;
    Time end = 0;
    std::vector<protection::Task<bool>> parts;
  };

  struct Turn {
    bool exclusive;
    Turn* next = nullptr;
    protection::Completion granted{};
  };

  void admit();
  protection::Task<bool> serve(Request& request, Transfer part);
  void answer_part(Request& request, Time start, const protection::Outcome& outcome);
  void end_part(Request& request, Time end);
  void retire(Request& request);
  void fail(const protection::Failure& failed) override;
  void forget_requests() override;
  void refuse_all();

  OverlappingPort port_;
  bus::Responder responder_;
  Time offered_at_ = 0;
  OrderGate<Turn> leaves_;
  std::vector<Request> slots_;
  std::vector<Request*> free_slots_;
  bus::TimedQueue<Request*> ending_;
  bus::Timer alarm_;
};

}  // namespace memgrove::engine
