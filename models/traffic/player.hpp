#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <exception>

#include "base/errors.hpp"
#include "base/random.hpp"
#include "bus/ending.hpp"
#include "bus/foresight.hpp"
#include "bus/payload_pool.hpp"
#include "bus/requester.hpp"
#include "bus/run_control.hpp"
#include "bus/stall.hpp"
#include "bus/timing.hpp"
#include "traffic/pacer.hpp"

namespace memgrove::traffic {

// Issues a source's requests in order, at the addresses given, each as soon as it is due and there
// is room for it. Written data that the source does not give is made up from the seed.
class Player : public sc_core::sc_module, public bus::Stallable {
 public:
  tlm_utils::simple_initiator_socket<Player> downstream{"downstream"};

  // The settings' clock has been resolved. The source outlives the player.
  Player(const sc_core::sc_module_name& name, trace::RequestSource& source,
         const TrafficSettings& settings, std::uint64_t memory_bytes, std::uint64_t seed,
         bus::Timing timing, bus::RunControl control);

  // It is `running` until every request has been answered.
  const bus::Ending& ending() const { return ending_; }
  // The InputError that ended the run as a fault, for the caller of sc_start to throw; or null.
  std::exception_ptr input_error() const { return input_error_; }

  // From the start of measuring to the last answer, and the requests in that time.
  Time measured_time() const { return measured_time_; }
  std::uint64_t measured_items() const { return measured_items_; }

  std::string waiting_for() const override;

 private:
  SC_HAS_PROCESS(Player);
  using Reason = bus::Ending::Reason;

  struct Transaction : bus::Payload {
    std::vector<std::uint8_t> buffer;
  };

  void run();
  void measure();
  // Plays up to `count` more requests, and returns when all have been answered.
  void play(std::uint64_t count);

  // Shared by both styles.
  bool has_request();
  void count_done();
  Transaction* issue(Time& at);
  void finish(bus::Payload& payload);
  void stop(Reason reason);
  void refuse(const InputError& error);

  void play_blocking();
  void foresee_next();

  void send_next();
  void answered(bus::Payload& payload);
  tlm::tlm_sync_enum nb_transport_bw(bus::Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay);

  trace::RequestSource& source_;
  TrafficSettings settings_;
  std::uint64_t memory_bytes_;
  bus::Timing timing_;
  bus::RunControl control_;
  Pacer pacer_;
  Random contents_;
  bus::PayloadPool<Transaction> pool_;
  bus::PayloadWith<bus::Foresight> foresight_;

  // The request that has been read and not issued, if `is_held_`.
  trace::Request request_;
  bool is_held_ = false;
  // Requests skipped or issued so far, and where the window being played ends.
  std::uint64_t done_ = 0;
  std::uint64_t window_end_ = 0;

  bus::Requester requester_;
  std::uint64_t reads_in_flight_ = 0;
  std::uint64_t writes_in_flight_ = 0;
  sc_core::sc_event drained_;

  // Why no more is issued. It becomes the ending once the last answer is in.
  bus::Ending stop_;
  bus::Ending ending_;
  std::exception_ptr input_error_;
  Time measured_time_ = 0;
  std::uint64_t measured_items_ = 0;
};

}  // namespace memgrove::traffic
