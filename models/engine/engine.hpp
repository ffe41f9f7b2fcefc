#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include "bus/stall.hpp"
#include "bus/timing.hpp"
#include "engine/server.hpp"

namespace memgrove::engine {

class BlockingServer;
class OverlappingServer;

// The protection engine: plaintext on one socket, and ciphertext and metadata on the other. It
// takes any length, alignment and byte enables, and grants no DMI. After a failure it answers
// every new request with an error, until it is repaired or restarted. Debug access stops short at a
// leaf that does not verify or whose lines are in flight.
//
// The memory behind it must hold `design().layout.total_bytes()`, starting as `initial_image()`.
class Engine : public sc_core::sc_module, public bus::Stallable {
 public:
  tlm_utils::simple_target_socket<Engine> upstream{"upstream"};
  tlm_utils::simple_initiator_socket<Engine> downstream{"downstream"};

  Engine(const sc_core::sc_module_name& name, protection::Design design,
         bus::Timing timing = bus::Timing::lt);
  ~Engine() override;

  const protection::Design& design() const { return server_->design; }
  InitialImage& initial_image() { return *server_->scheme; }

  // `observer` hears of each request that completes.
  void observe(std::function<void(const RequestRecord&)> observer) {
    server_->observer = std::move(observer);
  }

  // These are for a thread, while no initiator sends. Each first waits until nothing is left to
  // happen, and returns when its own work has ended or a failure has stopped it.
  //
  // Writes the metadata cache back, and empties it.
  void flush_metadata() { server_->flush_metadata(); }
  // The scheme's response to an integrity failure. Empty if the engine stays locked.
  std::optional<protection::Repair> repair() { return server_->repair(); }
  // Forgets all but the non-volatile registers, and recovers. Returns when that ended, if it did.
  std::optional<Time> restart() { return server_->restart(); }
  // Forgets everything, for a memory that holds the initial image again.
  void renew() { server_->renew(); }

  // These need approximate timing. A cut is a failure, and stops all that is in flight at once.
  void cut_power();
  // `event` hears of each boundary between the engine's steps, and may cut the power there.
  void observe_work(std::function<void()> event,
                    std::function<void(const protection::CipherJob&)> job_ended);

  const std::optional<protection::Failure>& failure() const { return server_->failure; }
  const RequestStatistics& requests() const { return server_->requests; }
  const LineCounts& lines() const { return server_->port().lines; }
  const protection::CipherUnits& units() const { return server_->units; }
  const protection::Scheme& scheme() const { return *server_->scheme; }
  void reset_statistics();

  std::string waiting_for() const override;

 private:
  void b_transport(bus::Payload& payload, sc_core::sc_time& delay);
  tlm::tlm_sync_enum nb_transport_fw(bus::Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay);
  tlm::tlm_sync_enum nb_transport_bw(bus::Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay);
  unsigned transport_dbg(bus::Payload& payload);
  OverlappingServer& overlapping() const;

  // One of these is the server.
  std::unique_ptr<BlockingServer> blocking_;
  std::unique_ptr<OverlappingServer> overlapping_;
  Server* server_;
};

}  // namespace memgrove::engine
