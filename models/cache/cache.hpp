#pragma once

#include <tlm_utils/multi_passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <memory>

#include "bus/cache_maintenance.hpp"
#include "bus/stall.hpp"
#include "bus/timing.hpp"
#include "cache/contents.hpp"

namespace memgrove::cache {

class BlockingController;
class OverlappingController;

// A write-back, write-allocate cache that holds real data. It is neither inclusive nor exclusive of
// the caches above it, and does not keep them coherent. Loosely timed, it takes blocking transport
// only. Approximately timed, it takes either kind, and a blocking call waits for its answer.
//
// Requests to one line take effect in the order in which they were taken (END_REQ), and a line is
// in bus::CachedLines only while no taken request is queued for it. An initiator that serves its
// own hits must therefore hold back only those that must follow a request of its own that has not
// been taken. Waiting for the response is also safe. A debug access sees every write that has been
// answered.
class Cache : public sc_core::sc_module, public bus::Stallable {
 public:
  tlm_utils::multi_passthrough_target_socket<Cache> upstream{"upstream"};
  tlm_utils::simple_initiator_socket<Cache> downstream{"downstream"};

  // `memory_bytes` is the size of the memory below.
  Cache(const sc_core::sc_module_name& name, const CacheSettings& settings,
        std::uint64_t clock_hertz, std::uint64_t memory_bytes,
        bus::Timing timing = bus::Timing::lt);
  ~Cache() override;

  CacheStatistics statistics() const { return contents_.statistics(); }
  // Dirty lines stay, and so does their number.
  void reset_statistics() { contents_.reset_statistics(); }

  std::string waiting_for() const override;

 private:
  void end_of_elaboration() override;
  void start_of_simulation() override;

  void b_transport(int port, bus::Payload& payload, sc_core::sc_time& delay);
  tlm::tlm_sync_enum nb_transport_fw(int port, bus::Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay);
  tlm::tlm_sync_enum nb_transport_bw(bus::Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay);
  unsigned transport_dbg(int port, bus::Payload& payload);
  bool get_direct_mem_ptr(int port, bus::Payload& payload, tlm::tlm_dmi& dmi);

  Contents contents_;
  // One of the two is null.
  std::unique_ptr<BlockingController> blocking_;
  std::unique_ptr<OverlappingController> overlapping_;
};

}  // namespace memgrove::cache
