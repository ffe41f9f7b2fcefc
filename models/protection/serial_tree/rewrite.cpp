// How a serial tree gives changed blocks new links, and writes them.

#include "protection/nonce_tree/bit_fields.hpp"
#include "protection/serial_tree/serial_tree.hpp"
#include "protection/tag.hpp"

namespace memgrove::protection {
namespace {

using Buffer = boost::container::small_vector<std::uint8_t, 4 * line_bytes>;

}  // namespace

// A sealed leaf is verified even if it is replaced whole. Otherwise a counter that a power cut had
// set back would be used again.
Task<Outcome> SerialTree::rewrite(unsigned level, std::uint64_t index, const Transfer* patch,
                                  Time at) {
  const bool replaces =
      patch != nullptr && !links_.is_sealed(level) && patch->replaces(design_.settings.leaf);
  Batch batch;
  gather_path(batch, level, index, replaces ? Intent::replace : Intent::change, at);
  Time may_leave_at = co_await verify(batch, 0);

  std::size_t sealed = 0;
  while (sealed < batch.renewed && links_.is_sealed(level - sealed)) {
    ++sealed;
  }
  Completion accepted;
  if (sealed > 0) {
    may_leave_at = co_await reseal(batch, sealed, patch, accepted);
  } else if (patch != nullptr) {
    apply(*patch, *batch.steps.front().block);
  }
  for (std::size_t i = sealed; i < batch.renewed; ++i) {
    co_await rehash(batch, batch.steps[i], may_leave_at, accepted);
  }
  accepted.include(batch.outcome.cipher_at);
  batch.outcome.done = co_await accepted;
  co_return batch.outcome;
}

// Adds the leaves that the target's overflow would give new counters, beyond the `gathered` that
// the batch has, from when those have verified. Returns false if there are none.
bool SerialTree::gather_siblings(Batch& batch, std::uint64_t& gathered) {
  if (!design_.has_overflows()) {
    return false;
  }
  const unsigned depth = layout_.depth();
  const std::uint64_t target = batch.steps.front().block->index;
  Block* parent = batch.steps.front().parent;
  const std::uint64_t count =
      links_.counters().changed_by_increment(plain_of(*parent), layout_.position(depth, target));
  if (count <= gathered) {
    return false;
  }
  const std::uint64_t first = target - target % count;
  for (auto leaf = first; leaf < std::min(first + count, layout_.leaves().nodes); ++leaf) {
    if (leaf / gathered != target / gathered) {
      add_step(batch, depth, leaf, Traffic::reencryption, batch.outcome.done).parent = parent;
    }
  }
  gathered = count;
  return true;
}

// Seals the first `sealed` steps under new counters, all at once, and with them any siblings.
// Returns when the last is handed to the port.
Task<Time> SerialTree::reseal(Batch& batch, std::size_t sealed, const Transfer* patch,
                              Completion& accepted) {
  const auto is_resealed = [&](std::size_t i) { return i < sealed || i >= batch.path_length; };
  const auto first_unsettled = [&]() -> Completion* {
    for (std::size_t i = 0; i < batch.steps.size(); ++i) {
      if (Completion& settled = batch.steps[i].block->settled; is_resealed(i) && !settled.known()) {
        return &settled;
      }
    }
    return nullptr;
  };
  for (std::uint64_t gathered = 1;;) {
    if (const std::size_t had = batch.steps.size(); gather_siblings(batch, gathered)) {
      co_await verify(batch, had);
    } else if (Completion* settled = first_unsettled()) {
      co_await *settled;
    } else {
      break;
    }
  }

  // Nothing suspends from here until the jobs have started. Each works on a copy, as the links in
  // a node may change again meanwhile.
  boost::container::small_vector<Step*, 12> changed;
  boost::container::small_vector<std::uint64_t, 12> old_counters;
  for (std::size_t i = 0; i < batch.steps.size(); ++i) {
    old_counters.push_back(is_resealed(i) ? link_of(batch.steps[i]).counter : 0);
  }
  for (std::size_t i = 0; i < sealed; ++i) {
    advance_counter(batch, batch.steps[i]);
  }
  if (patch != nullptr) {
    apply(*patch, *batch.steps.front().block);
  }
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < batch.steps.size(); ++i) {
    if (Step& step = batch.steps[i]; is_resealed(i) && link_of(step).counter != old_counters[i]) {
      changed.push_back(&step);
      bytes += links_.buffer_bytes(step.block->level);
    }
  }
  Buffer copies(bytes);
  Bytes unused(copies.data(), copies.size());
  boost::container::small_vector<Links::View, 12> views;
  for (Step* step : changed) {
    Block& block = *step->block;
    const Links::View& copy = views.emplace_back(links_.view(block.level, unused));
    unused = unused.subspan(links_.buffer_bytes(block.level));
    std::ranges::copy(plain_of(block), copy.plain.begin());
    step->job = links_.job_for(Operation::seal, block.level, block.index, link_of(*step), copy);
    step->job.nonce_at = step->parent != nullptr ? step->parent->changed_at : batch.start;
    step->job.data_at =
        std::max({batch.start, block.trusted.time(), block.changed_at, block.settled.time()});
    block.dirty = false;
    block.settled.open();
    port_.submit(step->job);
  }

  // Nothing sealed under a new counter leaves the chip before the old counters have verified.
  Time at = batch.outcome.done;
  for (std::size_t i = 0; i < changed.size(); ++i) {
    Step& step = *changed[i];
    at = std::max(at, co_await step.job.done);
    store_tag(step.job.new_tag, views[i].tag);
    port_.write(step.kind, step.job.address, views[i].slot, at, accepted);
    if (step.trailer) {
      trailers_->store(step.block->index, ConstBytes(step.job.new_tag).first(design_.tag_bytes()),
                       tag_traffic(step.kind), at, accepted);
    }
    step.block->settled.close(at);
  }
  batch.outcome.cipher_at = at;
  co_return at;
}

// Hashes a block into its parent, and writes its changed lines.
Task<Time> SerialTree::rehash(Batch& batch, Step& step, Time may_leave_at, Completion& accepted) {
  Block& block = *step.block;
  while (!block.settled.known()) {
    co_await block.settled;
  }
  Buffer buffer(links_.buffer_bytes(block.level));
  const Links::View copy = links_.view(block.level, {buffer.data(), buffer.size()});
  std::ranges::copy(plain_of(block), copy.plain.begin());
  const auto changed_lines = std::exchange(block.changed_lines, {});
  step.job = links_.job_for(Operation::seal, block.level, block.index, {}, copy);
  step.job.nonce_at = step.job.data_at =
      std::max({batch.start, block.trusted.time(), block.changed_at, block.settled.time()});
  block.dirty = false;
  block.settled.open();
  port_.submit(step.job);

  const Time hashed = co_await step.job.done;
  if (step.parent != nullptr) {
    note_change(*step.parent,
                links_.put_hash(plain_of(*step.parent), block.level, block.index, step.job.new_tag),
                hashed);
  } else {
    roots_[block.index].hash = step.job.new_tag;
  }
  const Time at = std::max(hashed, may_leave_at);
  for (std::size_t offset = 0; offset < copy.slot.size(); offset += line_bytes) {
    if (changed_lines[offset / line_bytes]) {
      port_.write(step.kind, step.job.address + offset,
                  copy.slot.subspan(offset, std::min(line_bytes, copy.slot.size())), at, accepted);
    }
  }
  batch.outcome.cipher_at = std::max(batch.outcome.cipher_at, hashed);
  block.settled.close(hashed);
  co_return at;
}

void SerialTree::advance_counter(const Batch& batch, const Step& step) {
  const Block& block = *step.block;
  bool advanced = false;
  if (Block* parent = step.parent) {
    const CounterFormat& format = links_.counters();
    const std::uint64_t child = layout_.position(block.level, block.index);
    statistics.overflows[parent->level] += format.overflows(plain_of(*parent), child) ? 1 : 0;
    advanced = format.increment(plain_of(*parent), child);
    note_change(*parent, format.group_range(child), std::max(batch.start, parent->trusted.time()));
  } else if (std::uint64_t& root = roots_[block.index].counter;
             root < ones(design_.settings.counter_bits)) {
    ++root;
    advanced = true;
  }
  if (!advanced) {
    throw Failure(Failure::Kind::counter_exhausted, layout_.address_of(block.level, block.index),
                  block.level, batch.outcome.done);
  }
}

// A leaf is never left dirty, as it does not stay on chip.
void SerialTree::apply(const Transfer& patch, Block& leaf) const {
  patch.write_into(plain_of(leaf));
  note_change(leaf, {patch.address % design_.settings.leaf, patch.data.size()}, 0);
  leaf.dirty = false;
}

void SerialTree::note_change(Block& block, CounterFormat::Range bytes, Time at) {
  for (auto line = bytes.offset / line_bytes; line * line_bytes < bytes.offset + bytes.length;
       ++line) {
    block.changed_lines.set(line);
  }
  block.changed_at = std::max(block.changed_at, at);
  block.dirty = true;
}

}  // namespace memgrove::protection
