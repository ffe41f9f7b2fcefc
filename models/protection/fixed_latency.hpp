#pragma once

#include "protection/unprotected.hpp"

namespace memgrove::protection {

// The method of the Crystalor paper's evaluation, for comparison: memory stays unprotected, no
// metadata moves, and each request is delayed by the design's time to verify or update a path.
class FixedLatency : public Unprotected {
 public:
  FixedLatency(const Design& design, Port& port);

  Task<Outcome> read(Transfer transfer, Time at, const EarlyRelease* release) override;
  Task<Outcome> write(Transfer transfer, Time at) override;
  bool debug_access(const Transfer& transfer, bool is_write) override;

 private:
  // Returns when memory has served every line of it.
  Task<Time> access(Transfer transfer, Time at, bool is_write);

  Time verify_time_ = 0;
  Time update_time_ = 0;
};

}  // namespace memgrove::protection
