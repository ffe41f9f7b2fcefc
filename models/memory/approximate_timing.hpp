#pragma once

#include "bus/responder.hpp"
#include "memory/line_store.hpp"
#include "memory/scheduler.hpp"

namespace memgrove::memory {

// The approximately timed front of a DRAM or NVM controller. It deals a request's lines out to the
// channels, and withholds END_REQ until the last has found room.
class ApproximateTiming {
 public:
  ApproximateTiming(const MemorySettings& settings, LineStore& store, MemoryStatistics& statistics,
                    bus::Responder& responder, const CommandObserver& observer);

  // The responder offers a sound read or write.
  void begin();

  ByDirection<std::size_t> queued() const;

 private:
  struct Job {
    bus::Payload* payload;
    // Lines in the read queues, and one more until the request has been taken.
    std::size_t unfinished;
    Time done;
  };

  void take_lines();
  bool take_line(const Transfer& part, bool is_write);
  void finish(Scheduler::Ticket ticket, Time at);
  void sleep_on(const Scheduler& channel);
  void wake();

  DeviceTiming timing_;
  AddressMap map_;
  LineStore& store_;
  bus::Responder& responder_;
  std::vector<Scheduler> channels_;
  bus::Timer timer_;

  std::vector<Job> jobs_;
  std::vector<Scheduler::Ticket> unused_tickets_;
  // The offered request, how much of it is queued, and the channel that has no room for more.
  Scheduler::Ticket offered_ = 0;
  std::size_t bytes_queued_ = 0;
  Scheduler* full_ = nullptr;
};

}  // namespace memgrove::memory
