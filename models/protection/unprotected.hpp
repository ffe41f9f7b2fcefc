#pragma once

#include "protection/scheme.hpp"

namespace memgrove::protection {

// The baseline: every request goes to memory as it is.
class Unprotected : public Scheme {
 public:
  Unprotected(const Design& design, Port& port) : design_(design), port_(port) {}

  Task<Outcome> read(Transfer transfer, Time at, const EarlyRelease* release) override;
  Task<Outcome> write(Transfer transfer, Time at) override;
  bool needs_tidying() const override { return false; }
  Task<Time> tidy(Time at) override { co_return at; }
  bool evict() override { return false; }
  void lose_power() override {}
  Fields fields_of(std::uint64_t leaf) const override { return {design_, leaf}; }
  bool debug_access(const Transfer& transfer, bool is_write) override;
  Piece piece_at(Address address) override;
  Storage storage() const override { return {}; }
  std::uint64_t dirty_entries() const override { return 0; }

 private:
  const Design& design_;
  Port& port_;
};

}  // namespace memgrove::protection
