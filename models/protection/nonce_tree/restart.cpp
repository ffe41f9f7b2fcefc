// What a nonce tree does after a power cut or a failure.

#include "protection/nonce_tree/nonce_tree.hpp"
#include "protection/recovery/rebuild.hpp"
#include "protection/recovery/window.hpp"

namespace memgrove::protection {

bool NonceTree::evict() {
  last_read_.reset();
  const bool held_tags = trailers_.evict();
  return nodes_.evict() || held_tags;
}

// Without a recovery, the roots are non-volatile as they stand.
void NonceTree::lose_power() {
  last_read_.reset();
  nodes_.lose();
  trailers_.lose();
  if (recovery_) {
    recovery_->log.free = {};
    roots_ = recovery_->roots;
    if (recovery_->shadow) {
      recovery_->shadow->lose_power();
    }
  }
}

void NonceTree::renew() {
  std::ranges::fill(roots_, 0);
  if (recovery_) {
    recovery_.emplace(design_);
  }
}

Task<Time> NonceTree::recover(Time at) {
  if (!recovery_) {
    co_return at;
  }
  if (design_.rebuilds() && design_.settings.initial != Initial::fresh) {
    throw std::logic_error("only a tree that began fresh can be rebuilt");
  }
  if (recovery_->log.busy) {
    at = co_await redo(at);
  }
  if (recovery_->shadow) {
    at = co_await restore_shadowed(at);
    co_return co_await tidy(at);
  }
  Rebuild rebuild(design_, ciphers_, port_);
  at = co_await rebuild.run(*recovery_, at);
  roots_ = rebuild.roots();
  co_return at;
}

// A leaf is checked only once its path has verified, so if it fails, no new tree can mend it.
Task<Repair> NonceTree::repair(Failure failure, Time at) {
  if (design_.response() != Response::rebuild || failure.level == layout_.depth()) {
    throw Failure(failure);
  }
  lose_power();
  co_return Repair{co_await recover(at)};
}

// A sibling is sealed under the nonce that it would have had, with the same plaintext.
Task<Time> NonceTree::redo(Time at) {
  RedoLog& log = recovery_->log;
  ++statistics.redone_writes;
  statistics.redone_overflows += log.siblings.empty() ? 0 : 1;
  std::vector<std::uint8_t> stored(design_.settings.leaf);
  std::vector<std::uint8_t> plain(design_.settings.leaf);
  std::vector<std::uint8_t> tag(design_.tag_bytes());
  for (;; log.siblings.pop_back()) {
    Completion moved;
    log.send_again(port_, at, moved);
    at = co_await moved;
    if (log.siblings.empty()) {
      log.busy = false;
      co_return at;
    }

    const RedoLog::Sibling sibling = log.siblings.back();
    const Address address = layout_.address_of(layout_.depth(), sibling.leaf);
    port_.read(Traffic::reencryption, address, stored, at, moved);
    port_.read(Traffic::reencryption, layout_.trailer_of(sibling.leaf), tag, at, moved);
    CipherJob job{.operation = Operation::reseal,
                  .level = layout_.depth(),
                  .address = address,
                  .old_nonce = crypto::make_nonce(address, sibling.old_counter),
                  .new_nonce = crypto::make_nonce(address, sibling.new_counter),
                  .stored = stored,
                  .plain = plain,
                  .nonce_at = at};
    job.data_at = co_await moved;
    std::ranges::copy(tag, job.old_tag.begin());
    port_.submit(job);
    at = co_await job.done;
    if (!tag_matches(job.old_tag, tag)) {
      throw Failure(Failure::Kind::integrity, address, layout_.depth(), at);
    }
    at = co_await begin_record(at);
    store_tag(job.new_tag, tag);
    log.add(Traffic::reencryption, address, stored);
    log.add(Traffic::reencryption, layout_.trailer_of(sibling.leaf), tag);
  }
}

// Brings the dirty nodes back on chip, and writes nothing.
Task<Time> NonceTree::restore_shadowed(Time at) {
  struct Entry {
    Address address;
    std::vector<std::uint8_t> bytes;

    std::uint64_t node() const { return boost::endian::load_big_u64(bytes.data()); }
    ConstBytes counters() const { return ConstBytes(bytes).subspan(ShadowTable::header_bytes); }
  };
  std::vector<Entry> entries;
  for (const Address address : recovery_->shadow->entries_in_use()) {
    entries.push_back({address, std::vector<std::uint8_t>(design_.shadow_entry_bytes())});
  }

  crypto::Block sum{};
  bool in_range = true;
  const auto check = [&](Entry& entry, Time start) -> Task<Time> {
    Completion arrived;
    port_.read(Traffic::shadow, entry.address, entry.bytes, start, arrived);
    start = co_await arrived;
    in_range = in_range && entry.node() < layout_.leaves().first_number;
    std::vector<std::uint8_t> message(format_.message_bytes());
    format_.expand(entry.counters(), message);
    CipherJob hash = hash_job(Operation::seal, in_range ? entry.node() : 0, {}, message, start);
    port_.submit(hash);
    start = co_await hash.done;
    sum = crypto::xor_blocks(sum, hash.new_tag);
    co_return start;
  };
  at = co_await in_window(entries, design_.engine.max_requests, at, std::cref(check));
  if (!in_range || sum != recovery_->tag) {
    throw Failure(Failure::Kind::integrity, layout_.tree_end(), {}, at,
                  "the shadow table does not match its hash");
  }

  for (const Entry& entry : entries) {
    const NodeCache::Ref node = nodes_.add(entry.node());
    while (layout_.level(node->level + 1).first_number <= node->key) {
      ++node->level;
    }
    node->index = node->key - layout_.level(node->level).first_number;
    std::ranges::fill(node->bytes, 0);
    std::ranges::copy(entry.counters().first(format_.stored_bytes()), node->bytes.begin());
    node->claimed = node->dirty = true;
    node->trusted.include(at);
    node->changed_lines.set();
    nodes_.keep(*node);
    recovery_->shadow->restore(node->key, entry.address);
  }
  co_return at;
}

}  // namespace memgrove::protection
