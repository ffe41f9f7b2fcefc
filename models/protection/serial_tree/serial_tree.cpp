#include "protection/serial_tree/serial_tree.hpp"

namespace memgrove::protection {
namespace {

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
    step.trailer = trailers_->fetch(index, tag_traffic(kind), std::max(at, batch.start));
  }
  return step;
}

Task<Time> SerialTree::verify(Batch& batch, std::size_t first, const Hurry* hurry) {
  const std::span steps = std::span(batch.steps.data(), batch.steps.size()).subspan(first);
  const bool in_series = links_.is_sealed(0);
  const auto hurry_of = [&](const Step& step) { return &step == steps.data() ? hurry : nullptr; };
  // The latest instant awaited so far. Others that wait for a block cannot go on any sooner.
  Time reached = 0;
  for (Step& step : steps) {
    if (step.fetched && !in_series) {
      reached = std::max(reached, co_await open(batch, step, hurry_of(step)));
    }
  }

  Outcome& outcome = batch.outcome;
  for (std::size_t i = steps.size(); i-- > 0;) {
    Step& step = steps[i];
    if (step.fetched && in_series) {
      reached = std::max(reached, co_await open(batch, step, hurry_of(step)));
    }
    if (step.trailer) {
      outcome.metadata_at = std::max(outcome.metadata_at, co_await step.trailer->arrived);
      reached = std::max(reached, step.trailer->arrived.time());
    }
    if (step.fetched) {
      reached = std::max(reached, co_await step.job.done);
      accept(step, reached);
    }
    reached = std::max(reached, co_await step.block->trusted);
    Time& arrival = first + i == 0 ? outcome.data_at : outcome.metadata_at;
    arrival = std::max(arrival, step.block->arrived.time());
  }
  outcome.cipher_at = outcome.done = std::max({outcome.done, reached, outcome.metadata_at});
  co_return outcome.done;
}

// A counter that is stored in the clear is used before it has verified. Returns the latest instant
// that it awaited.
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
  co_return std::max({arrived, counter_at, step.job.decrypted.time()});
}

// The parent is trusted.
void SerialTree::accept(Step& step, Time at) {
  Block& block = *step.block;
  const Time compared = std::max(at, step.parent != nullptr ? step.parent->trusted.time() : 0);
  const ConstBytes tag =
      step.trailer ? trailers_->trailer_in(step.trailer, block.index) : view_of(block).tag;
  if (!links_.verifies(step.job, link_of(step), tag)) {
    throw Failure(Failure::Kind::integrity, step.job.address, block.level, compared);
  }
  block.trusted.close(compared);
}

}  // namespace memgrove::protection
