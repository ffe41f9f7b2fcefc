#pragma once

#include <boost/json/object.hpp>

#include "platforms/memory_system.hpp"
#include "platforms/trials/campaigns.hpp"
#include "probes/witness.hpp"

namespace memgrove::platforms {

// witness ─ engine ─ probe ─ first touch ─ controller
//
// All trials share one elaboration. Between them the engine's registers, memory and the shadow go
// back to the initial image, which takes microseconds.
class Bench {
 public:
  // Settings that leave the initial image open get a fresh one if the tree may be rebuilt.
  Bench(PlatformSettings wanted, const Workload& played, const Heartbeat& heartbeat);

  // Runs `campaign` in a thread, and returns its figures after a result's header.
  boost::json::object run(std::string_view command,
                          const std::function<boost::json::object()>& campaign);

  // The rest is for that thread.
  void renew();
  // Plays requests that nothing has interfered with. Throws if the engine gets any wrong.
  std::size_t serve(const Requests& requests, Time until = bus::never);
  void flush_metadata();
  void cut_power();
  // Counts a trial, and tells whether there is to be another.
  bool carries_on();

  probes::Request read_of(std::uint64_t leaf) const;
  // Of each leaf that has been written and, in groups of that many, its neighbours.
  Requests reads_of_written(std::uint64_t group = 1) const;

  const PlatformSettings settings;
  const Workload& workload;
  MemorySystem memory;
  engine::Engine& engine = memory.engine;
  const protection::Layout& layout = engine.design().layout;
  probes::Witness witness;
  Random random;

 private:
  void expect_no_failure() const;

  const Heartbeat& heartbeat_;
  std::uint64_t trials_ = 0;
  bool interrupted_ = false;
};

}  // namespace memgrove::platforms
