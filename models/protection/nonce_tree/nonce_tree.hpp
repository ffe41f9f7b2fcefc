#pragma once

#include <optional>

#include "protection/nonce_tree/batch.hpp"
#include "protection/nonce_tree/nonce_tree_image.hpp"
#include "protection/recovery/recovery_state.hpp"

namespace memgrove::protection {

// The parallelisable authentication tree of SIT, ELM and Crystalor. A node holds its children's
// counters, and its tag is made under its own counter, which its parent holds. So all levels of a
// path can be fetched and checked at once, and a walk stops at the first node that is trusted.
//
// Overlapping requests need no locks. Each gathers the nodes it needs, waits until they are all at
// rest, and then advances its counters and starts its jobs without suspending.
class NonceTree : public Scheme {
 public:
  NonceTree(const Design& design, const Ciphers& ciphers, Port& port);

  Task<Outcome> read(Transfer transfer, Time at, const EarlyRelease* release) override;
  Task<Outcome> write(Transfer transfer, Time at) override;
  bool needs_tidying() const override { return nodes_.has_victims() || trailers_.has_victims(); }
  Task<Time> tidy(Time at) override;
  bool evict() override;
  void lose_power() override;
  void renew() override;
  Task<Time> recover(Time at) override;
  Task<Repair> repair(Failure failure, Time at) override;
  Fields fields_of(std::uint64_t leaf) const override;
  bool debug_access(const Transfer& transfer, bool is_write) override;
  Piece piece_at(Address address) override { return image_.piece_at(address); }
  Storage storage() const override;
  std::uint64_t dirty_entries() const override;

  // Crystalor's hash of the leaf counters, XORed with that of the initial image.
  const crypto::Block& recovery_tag() const { return recovery_->tag; }

 private:
  enum class Intent { read, rewrite };

  // Verifies a node, or gives it a new counter and writes it. A node other than a leaf has no
  // transfer, and is on chip.
  Task<Outcome> serve(unsigned level, std::uint64_t index, Intent intent, Transfer transfer,
                      Time at, const EarlyRelease* release = nullptr);
  // Returns false if another request got to the leaf first.
  Task<bool> release_early(Batch& batch, Transfer transfer, const EarlyRelease& release);

  // In gather.cpp: getting the nodes on chip.
  void gather_path(Batch& batch, unsigned level, std::uint64_t index, Intent intent, Time at);
  void gather_siblings(Batch& batch);
  bool add_step(Batch& batch, unsigned level, std::uint64_t index, Traffic kind, Time at);
  static Completion* first_obstacle(Batch& batch);

  // In nonce_tree.cpp: checking and changing them.
  void claim(Step& step, Bytes messages);
  void advance_counters(Batch& batch);
  void start_jobs(Batch& batch, const Transfer* patch);
  void start_job(Batch& batch, Step& step, const Transfer* patch);
  void accept(Step& step);
  // These add to the record in `log`, if they are given one.
  void write_out(Step& step, Time at, Completion& accepted, RedoLog* log = nullptr);
  void send(Traffic kind, Address address, ConstBytes data, Time at, Completion& accepted,
            RedoLog* log);

  // In persistence.cpp.
  Task<Time> take_log(Time at);
  Task<Time> begin_record(Time at);
  void free_log(Time at);
  Task<Time> persist_leaves(Batch& batch, Time verified);
  Task<Outcome> write_shadowed(Transfer transfer, Time at);
  Task<Time> persist_shadowed(Batch& batch, Time verified);
  void write_entry(const Node& node, std::uint64_t child, Time at, Completion& accepted);

  // In restart.cpp.
  Task<Time> redo(Time at);
  Task<Time> restore_shadowed(Time at);

  // In debug_access.cpp.
  std::optional<std::uint64_t> peek_counter(unsigned level, std::uint64_t index);

  std::uint64_t counter_of(const Step& step) const;
  Bytes stored_tag(Step& step) const;
  bool is_leaf(const Node& node) const { return node.level == layout_.depth(); }
  std::uint64_t position_of(const Node& node) const {
    return layout_.position(node.level, node.index);
  }
  bool is_shadowed() const { return design_.settings.recovery == Recovery::anubis; }
  // Whether it goes to memory through the redo log.
  bool is_logged(const Node& node) const { return recovery_ && (is_leaf(node) || is_shadowed()); }

  const Design& design_;
  const Layout& layout_;
  const Ciphers& ciphers_;
  Port& port_;
  // The lowest level's, whose sizes are those of all; and each level's own.
  CounterFormat format_;
  std::vector<CounterFormat> formats_;
  Sealer sealer_;
  NonceTreeImage image_;
  Time lookup_time_;
  std::vector<std::uint64_t> roots_;
  NodeCache nodes_;
  // Leaves are on chip only while a request holds them.
  NodeCache leaves_;
  // The leaf read last, which a read that begins before it has verified can share.
  NodeCache::Ref last_read_;
  TrailerStore trailers_;
  std::optional<RecoveryState> recovery_;
};

}  // namespace memgrove::protection
