#include "protection/fixed_latency.hpp"

#include "protection/cost.hpp"

namespace memgrove::protection {

FixedLatency::FixedLatency(const Design& design, Port& port) : Unprotected(design, port) {
  const Cost cost = cost_of(design);
  verify_time_ = cost.verify_time;
  // The paper spreads overflows over all writes, which it finds to be under a cycle, and rounds up.
  const bool overflows = design.has_overflows();
  update_time_ = cost.update_time + cycles_to_time(overflows ? 1 : 0, design.engine.clock);
}

Task<Outcome> FixedLatency::read(Transfer transfer, Time at, const EarlyRelease* /*release*/) {
  const Time arrived = co_await access(transfer, at, false);
  co_return Outcome{arrived, at, arrived + verify_time_, arrived + verify_time_};
}

Task<Outcome> FixedLatency::write(Transfer transfer, Time at) {
  const Time accepted = co_await access(transfer, at + update_time_, true);
  co_return Outcome{at, at, at + update_time_, accepted};
}

bool FixedLatency::debug_access(const Transfer& transfer, bool is_write) {
  bool reached = true;
  transfer.for_each_block(line_bytes, [&](const Transfer& line) {
    reached = reached && Unprotected::debug_access(line, is_write);
  });
  return reached;
}

Task<Time> FixedLatency::access(Transfer transfer, Time at, bool is_write) {
  std::vector<Task<Outcome>> lines;
  transfer.for_each_block(line_bytes, [&](const Transfer& line) {
    lines.push_back(is_write ? Unprotected::write(line, at) : Unprotected::read(line, at, nullptr));
  });
  for (Task<Outcome>& line : lines) {
    const Outcome outcome = co_await line;
    at = std::max(at, outcome.done);
  }
  co_return at;
}

}  // namespace memgrove::protection
