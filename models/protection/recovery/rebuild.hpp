#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "protection/nonce_tree/counter_format.hpp"
#include "protection/recovery/recovery_state.hpp"
#include "protection/scheme.hpp"

namespace memgrove::protection {

// Makes a new nonce tree over the leaf counters in memory, and checks those against the registers.
// Each new counter bounds the updates beneath it (Crystalor's equations 3 and 4); for plain
// counters that is SCUE's sum.
//
// The image began fresh, so an untouched node would get the zeros and the tag that it has, and is
// skipped. Hardware would stream through the levels together. Here one follows another, with the
// same accesses and jobs.
class Rebuild {
 public:
  Rebuild(const Design& design, const Ciphers& ciphers, Port& port);

  // Throws Failure.
  Task<Time> run(const RecoveryState& state, Time at);
  const std::vector<std::uint64_t>& roots() const { return roots_; }

 private:
  struct Node {
    std::vector<std::uint8_t> bytes;
    std::uint64_t counter = 0;
  };
  using Level = std::map<std::uint64_t, Node>;

  std::set<std::uint64_t> touched(Address base, std::uint64_t slots,
                                  std::uint64_t slot_bytes) const;
  Level touched_nodes(unsigned level) const;
  Node& node_in(Level& level, std::uint64_t index) const;

  Task<Time> survey(Level::value_type& lowest, Time at);
  Task<Time> check_leaves(const Level::value_type& lowest, Time at);
  // Gives the nodes their counters, adds any that had none before, and returns their parents.
  Level count(unsigned level, Level& nodes, Time at);
  Task<Time> seal(unsigned level, Level::value_type& entry, Time at);
  void fail(Failure::Kind kind, unsigned level, std::uint64_t index, Time at);

  const Design& design_;
  const Layout& layout_;
  const Ciphers& ciphers_;
  Port& port_;
  // The lowest level's, and each level's own.
  CounterFormat format_;
  std::vector<CounterFormat> formats_;
  std::optional<std::vector<Address>> touched_lines_;
  std::set<std::uint64_t> touched_leaves_;
  crypto::Block hash_{};
  std::vector<std::uint64_t> roots_;
  std::optional<Failure> failure_;
};

}  // namespace memgrove::protection
