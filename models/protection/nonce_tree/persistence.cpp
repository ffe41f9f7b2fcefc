// How a nonce tree makes its writes atomic. Whatever changes together enters the redo log in one
// instant, with the registers, and nothing of it goes to memory before.

#include <ranges>

#include "protection/nonce_tree/nonce_tree.hpp"

namespace memgrove::protection {

// Waits for the log, and then until a record has been written to it.
Task<Time> NonceTree::take_log(Time at) {
  Completion& free = recovery_->log.free;
  while (!free.known()) {
    co_await free;
  }
  at = std::max(at, free.time());
  free.open();
  co_return co_await begin_record(at);
}

Task<Time> NonceTree::begin_record(Time at) {
  Completion written;
  port_.wait(at + recovery_->log.record_time(), written);
  at = co_await written;
  recovery_->log.begin_record();
  ++statistics.log_writes;
  co_return at;
}

void NonceTree::free_log(Time at) {
  recovery_->log.busy = false;
  recovery_->log.free.close(at);
}

// Crystalor and SCUE. A write commits with its first record, which has the leaf, its group's
// counters and the list of siblings that an overflow must seal anew. Each of those has its own.
Task<Time> NonceTree::persist_leaves(Batch& batch, Time verified) {
  Step& target = batch.steps.front();
  Step& parent_step = batch.steps[1];
  Node& parent = *parent_step.node;
  RedoLog& log = recovery_->log;
  const bool sums = design_.settings.recovery == Recovery::scue;
  CipherJob hash = hash_job(Operation::update, parent.index, parent_step.job.stored,
                            parent_step.job.plain, target.job.nonce_at);
  if (!sums) {
    format_.expand(parent.bytes, hash.plain);
    port_.submit(hash);
  }
  Time at = std::max(verified, co_await hash.done);
  at = co_await take_log(std::max(at, target.job.done.time()));

  if (sums) {
    ++recovery_->roots[layout_.ancestor(target.node->index, layout_.depth())];
  } else {
    recovery_->tag = crypto::xor_blocks(recovery_->tag, hash.new_tag);
  }
  const auto is_sibling = [&](const Step& step) {
    return &step != &target && step.rewrites && is_leaf(*step.node);
  };
  for (const Step& step : batch.steps | std::views::reverse | std::views::filter(is_sibling)) {
    log.siblings.push_back({step.node->index, step.old_counter, counter_of(step)});
  }
  Completion accepted;
  const auto [offset, length] = format_.group_range(position_of(*target.node));
  send(Traffic::counters, layout_.address_of(parent.level, parent.index) + offset,
       Bytes(parent.bytes).subspan(offset, length), at, accepted, &log);
  write_out(target, at, accepted, &log);
  at = co_await accepted;

  for (Step& step : batch.steps | std::views::filter(is_sibling)) {
    at = co_await begin_record(std::max(at, step.job.done.time()));
    log.siblings.pop_back();
    write_out(step, at, accepted, &log);
    at = co_await accepted;
  }
  free_log(at);
  parent.settled.close(at);
  co_return at;
}

Task<Outcome> NonceTree::write_shadowed(Transfer transfer, Time at) {
  ShadowTable& table = *recovery_->shadow;
  while (!table.has_room()) {
    if (table.room.known()) {
      table.room.open();
    }
    at = std::max(at, co_await table.room);
  }
  ++table.writes_running;
  const Outcome outcome = co_await serve(layout_.depth(), layout_.leaf_at(transfer.address),
                                         Intent::rewrite, transfer, at);
  --table.writes_running;
  table.announce_room(outcome.done);
  co_return outcome;
}

// Anubis. A leaf or node goes to memory together with its parent's entry in the shadow table, or
// with its root. A node that has been written needs its own entry no more.
Task<Time> NonceTree::persist_shadowed(Batch& batch, Time verified) {
  ShadowTable& table = *recovery_->shadow;
  const std::span written(batch.steps.data(), batch.advanced);
  Step& target = written.front();
  Node* parent = written.back().parent;
  const bool leaves_table = !is_leaf(*target.node) && table.entry_of(target.node->key);

  CipherJob leaving =
      hash_job(Operation::seal, target.node->key, {}, target.job.stored, batch.start);
  if (leaves_table) {
    port_.submit(leaving);
  }
  CipherJob changing;
  if (parent != nullptr) {
    const CipherJob& messages = batch.steps[batch.advanced].job;
    format_.expand(parent->bytes, messages.plain);
    changing = hash_job(table.entry_of(parent->key) ? Operation::update : Operation::seal,
                        parent->key, messages.stored, messages.plain, target.job.nonce_at);
    port_.submit(changing);
  }
  Time at = std::max(verified, co_await leaving.done);
  at = std::max(at, co_await changing.done);
  for (const Step& step : written) {
    at = std::max(at, step.job.done.time());
  }
  at = co_await take_log(at);

  recovery_->tag =
      crypto::xor_blocks(recovery_->tag, crypto::xor_blocks(leaving.new_tag, changing.new_tag));
  if (leaves_table) {
    table.remove(target.node->key);
  }
  Completion accepted;
  if (parent != nullptr) {
    write_entry(*parent, position_of(*written.back().node), at, accepted);
  } else {
    const std::uint64_t root = written.back().node->index;
    recovery_->roots[root] = roots_[root];
  }
  for (Step& step : written) {
    write_out(step, at, accepted, &recovery_->log);
  }
  at = co_await accepted;
  free_log(at);
  if (parent != nullptr) {
    parent->settled.close(at);
  }
  table.announce_room(at);
  co_return at;
}

// A node that has an entry already needs only the counter of `child` written.
void NonceTree::write_entry(const Node& node, std::uint64_t child, Time at, Completion& accepted) {
  ShadowTable& table = *recovery_->shadow;
  if (const std::optional<Address> entry = table.entry_of(node.key)) {
    const auto [offset, length] = format_.group_range(child);
    send(Traffic::shadow, *entry + ShadowTable::header_bytes + offset,
         ConstBytes(node.bytes).subspan(offset, length), at, accepted, &recovery_->log);
    return;
  }
  std::vector<std::uint8_t> entry(design_.shadow_entry_bytes());
  boost::endian::store_big_u64(entry.data(), node.key);
  std::copy_n(node.bytes.begin(), format_.stored_bytes(), &entry[ShadowTable::header_bytes]);
  send(Traffic::shadow, table.add(node.key), entry, at, accepted, &recovery_->log);
}

}  // namespace memgrove::protection
