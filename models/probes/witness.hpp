#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <span>

#include "base/random.hpp"
#include "bus/payload_pool.hpp"
#include "bus/requester.hpp"
#include "bus/timing.hpp"
#include "probes/request.hpp"
#include "probes/shadow_memory.hpp"

namespace memgrove::probes {

// An initiator that keeps a shadow memory, and holds every answer against it. Written data is
// random. Its target must keep the order of requests to one line.
//
// `play` and `audit` are for a thread. They send no more after the first refusal, and return once
// nothing is left to happen.
class Witness : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<Witness> downstream{"downstream"};

  Witness(const sc_core::sc_module_name& name, bus::Timing timing, std::uint64_t outstanding,
          std::uint64_t seed);

  // Sends none from the instant `until`, and returns how many it has sent.
  std::size_t play(std::span<const Request> requests, Time until = bus::never);
  // Reads whole lines back, and adds to `damage`. Returns the reads that were not served.
  std::vector<Request> audit(std::span<const Request> reads);
  // Answers that are still on their way count for nothing.
  void cut_power() { powered_ = false; }

  ShadowMemory shadow;
  ShadowMemory::Damage damage;
  // Played reads that were given other data than the last written, even along with an error.
  std::uint64_t wrong_reads = 0;
  std::uint64_t acknowledged_writes = 0;

 private:
  struct Transaction : bus::Payload {
    Request request{};
    std::vector<std::uint8_t> buffer;
    std::vector<std::uint8_t> expected;
    std::uint64_t write_number = 0;
  };

  Transaction* next();
  void send_next();
  void judge(Transaction& transaction);
  tlm::tlm_sync_enum nb_transport_bw(bus::Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) {
    return requester_.receive(payload, phase, delay);
  }

  bus::Timing timing_;
  std::uint64_t outstanding_;
  Random contents_;
  bus::PayloadPool<Transaction> pool_;
  bus::Requester requester_;

  std::span<const Request> unsent_;
  std::vector<Request> refused_;
  Time until_ = bus::never;
  bool auditing_ = false;
  bool powered_ = true;
};

}  // namespace memgrove::probes
