#pragma once

#include "bus/payload_pool.hpp"
#include "bus/requester.hpp"
#include "bus/timed_queue.hpp"
#include "engine/memory_port.hpp"
#include "engine/order_gate.hpp"
#include "protection/failure.hpp"

namespace memgrove::engine {

// Sends each access at its instant over the base protocol, and resumes the scheme when memory
// answers or a cipher job ends. The protocol keeps no order, so an access waits here for earlier
// ones to its line.
class OverlappingPort : public MemoryPort {
 public:
  OverlappingPort(tlm::tlm_initiator_socket<>& socket, protection::CipherUnits& units,
                  std::function<void(const protection::Failure&)> failed);

  void submit(protection::CipherJob& job) override;
  void wait(Time at, Completion& reached) override;

  bus::Requester& requester() { return requester_; }
  const bus::Requester& requester() const { return requester_; }

  // From now on, answers from memory and the cipher units are dropped.
  void halt() { halted_ = true; }
  // After that: what has not been offered to memory never will be.
  void cut_power();
  // Undoes both, once nothing is left to happen.
  void resume();
  bool halted() const { return halted_; }

  // If set, these hear of each event before the scheme does: memory has taken or answered an
  // access, or a job or a wait has ended.
  std::function<void()> on_event;
  std::function<void(const protection::CipherJob&)> on_job_end;

 private:
  struct Access : bus::Payload {
    LineBytes line{};
    Transfer part;
    Completion* completion = nullptr;
    Time at = 0;
    bool exclusive = false;
    Access* next = nullptr;
  };

  using Ticket = protection::RtlUnit::Ticket;
  struct DueResult {
    Completion* completion;
    Time at;
    // In RTL, what runs the job that far and says when it really got there.
    std::shared_ptr<Ticket> ticket;
    Time (Ticket::*reach)();
    const protection::CipherJob* job;
  };

  void read_line(const Transfer& part, Time at, Completion& arrived) override;
  void write_line(const Transfer& part, Time at, Completion& accepted) override;
  bool in_flight(Address address) const override { return gate_.in_use(address / line_bytes); }

  void start(Access& access, const Transfer& part, Time at, Completion& completion);
  void finish(Access& access);
  void deliver(const DueResult& due);
  void leave_gate(const Access& access);
  void note_event() const {
    if (on_event && !halted_) {
      on_event();
    }
  }

  std::function<void(const protection::Failure&)> failed_;
  bus::PayloadPool<Access> pool_;
  bus::Requester requester_;
  OrderGate<Access> gate_;
  bus::TimedQueue<DueResult> results_;
  bool halted_ = false;
  bool powered_ = true;
  std::vector<Access*> lost_;
};

}  // namespace memgrove::engine
