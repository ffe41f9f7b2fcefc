#pragma once

#include "base/recent_lines.hpp"
#include "engine/memory_port.hpp"

namespace memgrove::engine {

// Carries out each access at once, by blocking transport. Work that does not depend on other work
// overlaps in simulated time all the same, because each piece starts at the instant that the scheme
// names.
class BlockingPort : public MemoryPort {
 public:
  using MemoryPort::MemoryPort;

  void submit(protection::CipherJob& job) override { units.complete(job); }

 private:
  void read_line(const Transfer& part, Time at, Completion& arrived) override;
  void write_line(const Transfer& part, Time at, Completion& accepted) override;
  Time transport(tlm::tlm_command command, Address address, ConstBytes data, Time at);

  bus::Payload payload_;
  // When each was accepted: no later access to the line may go before.
  RecentLines<Time> writes_;
};

}  // namespace memgrove::engine
