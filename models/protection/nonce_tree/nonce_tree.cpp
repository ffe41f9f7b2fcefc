#include "protection/nonce_tree/nonce_tree.hpp"

#include "protection/failure.hpp"
#include "protection/nonce_tree/bit_fields.hpp"
#include "protection/tag.hpp"

namespace memgrove::protection {

NonceTree::NonceTree(const Design& design, const Ciphers& ciphers, Port& port)
    : design_(design),
      layout_(design.layout),
      ciphers_(ciphers),
      port_(port),
      format_(design.settings),
      formats_(CounterFormat::of_levels(design.settings)),
      sealer_(design, ciphers),
      image_(design, sealer_),
      lookup_time_(design.engine.lookup_time()),
      roots_(layout_.roots()),
      nodes_(design.engine.tree_cache_bytes() / layout_.level(0).slot_bytes,
             design.engine.cache_ways, layout_.level(0).slot_bytes),
      leaves_(0, 0, 2 * design.settings.leaf),
      trailers_(design, port, statistics.tag_lookups) {
  statistics.reset(layout_.depth());
  if (design.settings.recovery != Recovery::none) {
    recovery_.emplace(design);
  }
}

Task<Outcome> NonceTree::read(Transfer transfer, Time at, const EarlyRelease* release) {
  return serve(layout_.depth(), layout_.leaf_at(transfer.address), Intent::read, transfer, at,
               release);
}

Task<Outcome> NonceTree::write(Transfer transfer, Time at) {
  if (is_shadowed()) {
    return write_shadowed(transfer, at);
  }
  return serve(layout_.depth(), layout_.leaf_at(transfer.address), Intent::rewrite, transfer, at);
}

// Writing a node dirties only its parent, so this ends, however many more it pushes out.
Task<Time> NonceTree::tidy(Time at) {
  Completion accepted;
  while (needs_tidying()) {
    trailers_.write_back_victims(at, accepted);
    if (const NodeCache::Ref victim = nodes_.take_victim()) {
      const Outcome written = co_await serve(victim->level, victim->index, Intent::rewrite, {}, at);
      accepted.include(written.done);
    }
  }
  accepted.include(at);
  co_return co_await accepted;
}

Task<Outcome> NonceTree::serve(unsigned level, std::uint64_t index, Intent intent,
                               Transfer transfer, Time at, const EarlyRelease* release) {
  if (last_read_ && (intent != Intent::read || last_read_->trusted.time() <= at)) {
    last_read_.reset();
  }
  Batch batch;
  gather_path(batch, level, index, intent, at);
  bool released = false;
  if (release != nullptr && !batch.steps.front().node->claimed) {
    released = co_await release_early(batch, transfer, *release);
  }
  gather_siblings(batch);
  while (Completion* obstacle = first_obstacle(batch)) {
    co_await *obstacle;
    gather_siblings(batch);
  }
  start_jobs(batch, intent == Intent::rewrite ? &transfer : nullptr);

  for (std::size_t i = 0; i < batch.steps.size(); ++i) {
    Step& step = batch.top_down(i);
    co_await step.job.done;
    if (step.checks) {
      accept(step);
    }
    co_await step.node->trusted;
  }
  Outcome outcome = batch.verification(at);
  const Node& target = *batch.steps.front().node;
  if (intent == Intent::read) {
    if (!released) {
      transfer.read_from(ConstBytes(target.bytes).last(design_.settings.leaf));
    }
    last_read_ = batch.steps.front().node;
    co_return outcome;
  }

  // Nothing sealed under a new counter leaves the chip before the old counters have verified.
  if (is_logged(target)) {
    const Task<Time> persisted =
        is_shadowed() ? persist_shadowed(batch, outcome.done) : persist_leaves(batch, outcome.done);
    outcome.done = co_await persisted;
  }
  Completion accepted;
  for (Step& step : batch.steps) {
    outcome.cipher_at = std::max(outcome.cipher_at, step.job.done.time());
    if (step.rewrites && !is_logged(*step.node)) {
      write_out(step, outcome.done, accepted);
    }
  }
  accepted.include(outcome.done);
  outcome.done = co_await accepted;
  co_return outcome;
}

Task<bool> NonceTree::release_early(Batch& batch, Transfer transfer, const EarlyRelease& release) {
  Step& step = batch.steps.front();
  co_await step.node->arrived;
  co_await step.parent->arrived;
  if (design_.definition.tag_is_iv) {
    co_await step.trailer->arrived;
  }
  if (step.node->claimed) {
    co_return false;
  }
  claim(step, {});
  step.job.hurried = true;
  start_job(batch, step, nullptr);
  const Time decrypted = co_await step.job.decrypted;
  transfer.read_from(step.job.plain);
  release({step.job.data_at, step.job.nonce_at, decrypted, decrypted});
  co_return true;
}

std::uint64_t NonceTree::counter_of(const Step& step) const {
  if (step.parent != nullptr) {
    return formats_[step.parent->level].value(step.parent->bytes, position_of(*step.node));
  }
  return step.node->level == 0 ? roots_[step.node->index] : 0;
}

Bytes NonceTree::stored_tag(Step& step) const {
  return step.trailer
             ? trailers_.trailer_in(step.trailer, step.node->index)
             : Bytes(step.node->bytes).subspan(format_.stored_bytes(), design_.tag_bytes());
}

void NonceTree::start_jobs(Batch& batch, const Transfer* patch) {
  const std::size_t each = 2 * format_.message_bytes();
  batch.messages.resize(each * batch.steps.size(), boost::container::default_init);
  for (std::size_t i = 0; i < batch.steps.size(); ++i) {
    Step& step = batch.steps[i];
    if (!step.job.hurried && (batch.advanced > 0 || !step.node->claimed)) {
      claim(step, {&batch.messages[i * each], each});
    }
  }
  advance_counters(batch);
  for (std::size_t i = 0; i < batch.steps.size(); ++i) {
    if (Step& step = batch.top_down(i); !step.job.hurried) {
      start_job(batch, step, &step == &batch.steps.front() ? patch : nullptr);
    }
  }
}

// Notes what a job needs of a node before any counter changes, and takes on its check if no other
// request has. A node's old and new MAC input go in `messages`.
void NonceTree::claim(Step& step, Bytes messages) {
  Node& node = *step.node;
  step.checks = !std::exchange(node.claimed, true);
  step.old_counter = counter_of(step);
  const Bytes both = is_leaf(node) ? Bytes(node.bytes) : messages;
  step.job.stored = both.first(both.size() / 2);
  step.job.plain = both.last(both.size() / 2);
  if (!is_leaf(node)) {
    format_.expand(node.bytes, step.job.stored);
  }
}

void NonceTree::advance_counters(Batch& batch) {
  for (std::size_t i = 0; i < batch.advanced; ++i) {
    const Node& node = *batch.steps[i].node;
    Node* parent = batch.steps[i].parent;
    const auto exhausted = [&] {
      return Failure(Failure::Kind::counter_exhausted, layout_.address_of(node.level, node.index),
                     node.level, batch.start);
    };
    if (parent == nullptr) {
      if (roots_[node.index] == ones(design_.settings.counter_bits)) {
        throw exhausted();
      }
      ++roots_[node.index];
      continue;
    }

    const CounterFormat& format = formats_[parent->level];
    const std::uint64_t child = position_of(node);
    if (format.group() > 1 && format.overflows(parent->bytes, child)) {
      ++statistics.overflows[parent->level];
    }
    if (!format.increment(parent->bytes, child)) {
      throw exhausted();
    }
    if (i + 1 == batch.advanced) {
      parent->dirty = true;
      parent->settled.include(batch.start);
    }
    // Until the log has this counter, nothing of the parent may go to memory, or change again.
    const bool goes_with_leaf = design_.rebuilds() && is_leaf(node);
    if (goes_with_leaf || (is_shadowed() && i + 1 == batch.advanced)) {
      parent->settled.open();
    }
    if (!goes_with_leaf) {
      const auto [offset, length] = format.group_range(child);
      for (auto line = offset / line_bytes; line * line_bytes < offset + length; ++line) {
        parent->changed_lines.set(line);
      }
    }
  }
}

void NonceTree::start_job(Batch& batch, Step& step, const Transfer* patch) {
  Node& node = *step.node;
  const std::uint64_t new_counter = batch.advanced > 0 ? counter_of(step) : step.old_counter;
  step.rewrites = new_counter != step.old_counter;
  if (!step.checks && !step.rewrites) {
    return;
  }

  CipherJob& job = step.job;
  job.unit = is_leaf(node) ? Unit::leaf : Unit::node;
  job.level = node.level;
  job.address = layout_.address_of(node.level, node.index);
  job.old_nonce = crypto::make_nonce(job.address, step.old_counter);
  job.nonce_at = std::max(batch.start, step.parent != nullptr ? step.parent->arrived.time() : 0);
  job.data_at = step.checks ? node.arrived.time() : node.trusted.time();
  if (design_.definition.tag_is_iv && step.checks && is_leaf(node)) {
    std::ranges::copy(stored_tag(step), job.old_tag.begin());
    job.data_at = std::max(job.data_at, step.trailer->arrived.time());
  }
  if (step.rewrites) {
    job.operation = step.checks ? Operation::reseal : Operation::seal;
    job.new_nonce = crypto::make_nonce(job.address, new_counter);
    job.data_at = std::max(job.data_at, node.settled.time());
    if (is_leaf(node)) {
      job.patch = patch;
    } else {
      format_.expand(node.bytes, job.plain);
      if (!step.checks && !node.dirty) {
        job.operation = Operation::update;
        std::ranges::copy(stored_tag(step), job.old_tag.begin());
      }
    }
    node.settled.open();
  }
  port_.submit(job);
}

void NonceTree::accept(Step& step) {
  const Time compared =
      std::max(step.job.done.time(), step.trailer ? step.trailer->arrived.time() : 0);
  if (!tag_matches(step.job.old_tag, stored_tag(step))) {
    throw Failure(Failure::Kind::integrity, step.job.address, step.node->level, compared);
  }
  step.node->trusted.close(
      std::max(compared, step.parent != nullptr ? step.parent->trusted.time() : 0));
}

void NonceTree::send(Traffic kind, Address address, ConstBytes data, Time at, Completion& accepted,
                     RedoLog* log) {
  if (log != nullptr) {
    log->add(kind, address, data);
  }
  port_.write(kind, address, data, at, accepted);
}

void NonceTree::write_out(Step& step, Time at, Completion& accepted, RedoLog* log) {
  Node& node = *step.node;
  const CipherJob& job = step.job;
  at = std::max(at, job.done.time());
  if (is_leaf(node)) {
    send(step.kind, job.address, job.stored, at, accepted, log);
    const ConstBytes tag = ConstBytes(job.new_tag).first(design_.tag_bytes());
    const Traffic kind = tag_traffic(step.kind);
    if (log != nullptr) {
      log->add(kind, layout_.trailer_of(node.index), tag);
    }
    trailers_.store(node.index, tag, kind, at, accepted);
  } else {
    store_tag(job.new_tag, stored_tag(step));
    const std::uint64_t tag_offset = format_.stored_bytes();
    for (std::uint64_t offset = 0; offset < node.bytes.size(); offset += line_bytes) {
      if (node.changed_lines[offset / line_bytes] || offset + line_bytes > tag_offset) {
        const std::uint64_t length = std::min(line_bytes, node.bytes.size());
        send(step.kind, job.address + offset, Bytes(node.bytes).subspan(offset, length), at,
             accepted, log);
      }
    }
    node.changed_lines.reset();
    node.dirty = false;
  }
  node.settled.close(at);
}

Fields NonceTree::fields_of(std::uint64_t leaf) const {
  Fields fields(design_, leaf);
  std::uint64_t child = leaf;
  for (unsigned level = layout_.depth(); level-- > 0; child = layout_.parent(level + 1, child)) {
    const Address node = layout_.address_of(level, layout_.parent(level + 1, child));
    for (const auto [offset, bits] : formats_[level].bits_of(layout_.position(level + 1, child))) {
      fields.add_bits(Field::Kind::counter, level, 8 * node + offset, bits);
    }
    fields.add_bytes(Field::Kind::tag, level, node + format_.stored_bytes(), design_.tag_bytes());
  }
  return fields;
}

Storage NonceTree::storage() const {
  Storage storage{.root_bits = layout_.roots() * design_.settings.counter_bits};
  for (unsigned level = 0; level <= layout_.depth(); ++level) {
    const std::uint64_t nodes = layout_.level(level).nodes;
    storage.packed_metadata_bits += nodes * *design_.settings.tag_bits;
    if (level > 0) {
      storage.packed_metadata_bits +=
          divide_up(nodes, formats_[level - 1].group()) * format_.group_bits();
    }
  }
  return storage;
}

std::uint64_t NonceTree::dirty_entries() const {
  return nodes_.dirty_entries() + trailers_.dirty_entries();
}

}  // namespace memgrove::protection
