#include "protection/serial_tree/serial_tree.hpp"

#include "protection/nonce_tree/bit_fields.hpp"
#include "protection/tag.hpp"

namespace memgrove::protection {
namespace {

using Buffer = boost::container::small_vector<std::uint8_t, 4 * line_bytes>;

// Bonsai's lowest nodes and those above may differ in size. An entry has room for either.
unsigned widest_level(const Layout& layout) {
  const unsigned lowest = layout.depth() - 1;
  return layout.level(lowest).slot_bytes > layout.level(0).slot_bytes ? lowest : 0;
}

// Without tags, the nodes have the cache to themselves.
std::uint64_t cached_nodes(const Design& design) {
  return (design.definition.tagged ? design.engine.tree_cache_bytes()
                                   : design.engine.metadata_cache) /
         design.layout.level(widest_level(design.layout)).slot_bytes;
}

}  // namespace

SerialTree::SerialTree(const Design& design, const Ciphers& ciphers, Port& port)
    : design_(design),
      layout_(design.layout),
      ciphers_(ciphers),
      port_(port),
      links_(design),
      image_(design, ciphers, links_),
      lookup_time_(design.engine.lookup_time()),
      roots_(layout_.roots(), image_.initial_link(0)),
      nodes_(cached_nodes(design), design.engine.cache_ways,
             links_.buffer_bytes(widest_level(layout_))),
      leaves_(0, 0, links_.buffer_bytes(layout_.depth())) {
  statistics.reset(layout_.depth());
  if (links_.is_sealed(layout_.depth())) {
    trailers_.emplace(design, port, statistics.tag_lookups);
  }
}

Task<Outcome> SerialTree::read(Transfer transfer, Time at, const EarlyRelease* release) {
  if (last_read_ && last_read_->trusted.time() <= at) {
    last_read_.reset();
  }
  Batch batch;
  gather_path(batch, layout_.depth(), layout_.leaf_at(transfer.address), Intent::read, at);
  const Step& leaf = batch.steps.front();
  if (release != nullptr && leaf.fetched) {
    const Hurry hurry{transfer, *release};
    co_await verify(batch, 0, &hurry);
  } else {
    co_await verify(batch, 0);
    transfer.read_from(plain_of(*leaf.block));
  }
  last_read_ = leaf.block;
  co_return batch.outcome;
}

Task<Outcome> SerialTree::write(Transfer transfer, Time at) {
  last_read_.reset();
  co_return co_await rewrite(layout_.depth(), layout_.leaf_at(transfer.address), &transfer, at);
}

// Writing a node dirties only its parent, so this ends, however many more it pushes out.
Task<Time> SerialTree::tidy(Time at) {
  Completion accepted;
  while (needs_tidying()) {
    if (trailers_) {
      trailers_->write_back_victims(at, accepted);
    }
    if (const BlockCache::Ref victim = nodes_.take_victim()) {
      const Outcome written = co_await rewrite(victim->level, victim->index, nullptr, at);
      accepted.include(written.done);
    }
  }
  accepted.include(at);
  co_return co_await accepted;
}

bool SerialTree::evict() {
  last_read_.reset();
  const bool held_tags = trailers_ && trailers_->evict();
  return nodes_.evict() || held_tags;
}

// The roots are non-volatile as they stand.
void SerialTree::lose_power() {
  last_read_.reset();
  nodes_.lose();
  if (trailers_) {
    trailers_->lose();
  }
}

// The path ends at the first block that is on chip or on its way, past those that are renewed.
void SerialTree::gather_path(Batch& batch, unsigned level, std::uint64_t index, Intent intent,
                             Time at) {
  const bool eager = design_.settings.update == Update::eager;
  batch.renewed = intent == Intent::read ? 0 : (eager ? level + 1 : 1);
  batch.start = at + lookup_time_;
  batch.outcome = {at, batch.start, batch.start, batch.start};
  add_step(batch, level, index, traffic_at(level, layout_.depth()), at, intent != Intent::replace);
  while (level > 0 && (batch.steps.size() <= batch.renewed || batch.steps.back().fetched)) {
    index = layout_.parent(level, index);
    --level;
    const Step& step =
        add_step(batch, level, index, traffic_at(level, layout_.depth()), batch.start);
    batch.steps[batch.steps.size() - 2].parent = step.block.get();
    statistics.lookups[level].count(!step.fetched);
    nodes_.keep(*step.block);
  }
  batch.path_length = batch.steps.size();
}

// A block that is not `wanted` gets a place on chip, but is not fetched.
SerialTree::Step& SerialTree::add_step(Batch& batch, unsigned level, std::uint64_t index,
                                       Traffic kind, Time at, bool wanted) {
  const bool is_leaf = level == layout_.depth();
  BlockCache::Ref block = find(level, index);
  const bool fetches = !block && wanted;
  if (!block) {
    block = (is_leaf ? leaves_ : nodes_).add(layout_.number_of(level, index));
    block->level = level;
    block->index = index;
  }
  if (fetches) {
    block->trusted.open();
    port_.read(kind, layout_.address_of(level, index), view_of(*block).slot, at, block->arrived);
  }
  Step& step = batch.steps.emplace_back(Step{std::move(block), kind, fetches});
  if (is_leaf && trailers_) {
    step.trailer = trailers_->fetch(index, kind == Traffic::data ? Traffic::tags : kind,
                                    std::max(at, batch.start));
  }
  return step;
}

// Adds the leaves that the target's overflow would give new counters, beyond the `gathered` that
// the batch has. Returns false if there are none.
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
      add_step(batch, depth, leaf, Traffic::reencryption,
               std::max(batch.start, parent->arrived.time()))
          .parent = parent;
    }
  }
  gathered = count;
  return true;
}

Task<Time> SerialTree::verify(Batch& batch, std::size_t first, const Hurry* hurry) {
  const std::span steps = std::span(batch.steps.data(), batch.steps.size()).subspan(first);
  const bool in_series = links_.is_sealed(0);
  const auto hurry_of = [&](const Step& step) { return &step == steps.data() ? hurry : nullptr; };
  for (Step& step : steps) {
    if (step.fetched && !in_series) {
      co_await open(batch, step, hurry_of(step));
    }
  }

  Outcome& outcome = batch.outcome;
  for (std::size_t i = steps.size(); i-- > 0;) {
    Step& step = steps[i];
    if (step.fetched && in_series) {
      co_await open(batch, step, hurry_of(step));
    }
    if (step.trailer) {
      outcome.metadata_at = std::max(outcome.metadata_at, co_await step.trailer->arrived);
    }
    if (step.fetched) {
      co_await step.job.done;
      accept(step);
    }
    outcome.done = std::max(outcome.done, co_await step.block->trusted);
    Time& arrival = first + i == 0 ? outcome.data_at : outcome.metadata_at;
    arrival = std::max(arrival, step.block->arrived.time());
  }
  outcome.cipher_at = outcome.done = std::max(outcome.done, outcome.metadata_at);
  co_return outcome.done;
}

// A counter that is stored in the clear is used before it has verified.
Task<Time> SerialTree::open(const Batch& batch, Step& step, const Hurry* hurry) {
  Block& block = *step.block;
  const bool is_sealed = links_.is_sealed(block.level);
  const Time arrived = co_await block.arrived;
  Time counter_at = batch.start;
  if (is_sealed && step.parent != nullptr) {
    Block& parent = *step.parent;
    Completion& readable = links_.is_sealed(parent.level) ? parent.trusted : parent.arrived;
    counter_at = std::max(counter_at, co_await readable);
  }
  step.job = links_.job_for(Operation::open, block.level, block.index,
                            is_sealed ? link_of(step) : Link{}, view_of(block));
  step.job.nonce_at = counter_at;
  step.job.data_at = arrived;
  step.job.hurried = hurry != nullptr && is_sealed;
  port_.submit(step.job);
  if (hurry != nullptr) {
    const Time plain_at = std::max(arrived, co_await step.job.decrypted);
    hurry->transfer.read_from(step.job.plain);
    hurry->release({arrived, std::min(counter_at, plain_at), plain_at, plain_at});
  }
  co_return arrived;
}

// The parent is trusted.
void SerialTree::accept(Step& step) {
  Block& block = *step.block;
  const Time compared =
      std::max({step.job.done.time(), step.trailer ? step.trailer->arrived.time() : 0,
                step.parent != nullptr ? step.parent->trusted.time() : 0});
  const ConstBytes tag =
      step.trailer ? trailers_->trailer_in(step.trailer, block.index) : view_of(block).tag;
  if (!links_.verifies(step.job, link_of(step), tag)) {
    throw Failure(Failure::Kind::integrity, step.job.address, block.level, compared);
  }
  block.trusted.close(compared);
}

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
                       step.kind == Traffic::data ? Traffic::tags : step.kind, at, accepted);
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
