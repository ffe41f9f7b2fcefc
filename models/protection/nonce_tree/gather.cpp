// How a nonce tree gets the nodes of a request on chip.

#include "protection/nonce_tree/nonce_tree.hpp"

namespace memgrove::protection {

// Returns whether the node was on chip already.
bool NonceTree::add_step(Batch& batch, unsigned level, std::uint64_t index, Traffic kind, Time at) {
  const bool leaf = level == layout_.depth();
  NodeCache& cache = leaf ? leaves_ : nodes_;
  Node* found = cache.find(layout_.number_of(level, index));
  Step& step = batch.steps.emplace_back(
      found != nullptr ? found : cache.add(layout_.number_of(level, index)), kind);
  if (found == nullptr) {
    Node& node = *step.node;
    node.level = level;
    node.index = index;
    node.trusted.open();
    port_.read(kind, layout_.address_of(level, index),
               Bytes(node.bytes).first(layout_.level(level).slot_bytes), at, node.arrived);
  }
  if (leaf) {
    step.trailer = trailers_.fetch(index, tag_traffic(kind), std::max(at, batch.start));
  }
  return found != nullptr;
}

void NonceTree::gather_path(Batch& batch, unsigned level, std::uint64_t index, Intent intent,
                            Time at) {
  const bool eager = design_.settings.update == Update::eager;
  batch.advanced = intent == Intent::read ? 0 : (eager ? level + 1 : 1);
  batch.start = at + lookup_time_;
  if (level == layout_.depth()) {
    image_.expect(index);
  }
  add_step(batch, level, index, traffic_at(level, layout_.depth()), at);

  // Past a node that another request is fetching, the path only follows that request's.
  bool looking_up = true;
  while (level > 0 &&
         (batch.steps.size() <= batch.advanced || !batch.steps.back().node->trusted.known())) {
    index = layout_.parent(level, index);
    --level;
    const bool hit = add_step(batch, level, index, traffic_at(level, layout_.depth()), batch.start);
    Node& node = *batch.steps.back().node;
    batch.steps[batch.steps.size() - 2].parent = &node;
    if (looking_up) {
      statistics.lookups[level].count(hit);
      nodes_.keep(node);
    }
    looking_up = looking_up && (!hit || batch.steps.size() <= batch.advanced);
  }
  batch.path_length = batch.steps.size();
}

// Adds the rest of each group whose counters are known to be about to overflow. They bypass the
// node cache, as nothing suggests that they will be used soon.
void NonceTree::gather_siblings(Batch& batch) {
  for (std::size_t i = 0; i < batch.advanced && format_.group() > 1; ++i) {
    Node* parent = batch.steps[i].parent;
    const Node& node = *batch.steps[i].node;
    if (parent == nullptr || !parent->arrived.known()) {
      continue;
    }
    // While the batch waits, the overflow of a morphable half may grow into one of the whole node.
    const std::uint64_t count =
        formats_[parent->level].changed_by_increment(parent->bytes, position_of(node));
    const std::uint64_t had = batch.steps[i].gathered;
    if (count <= had) {
      continue;
    }
    batch.steps[i].gathered = count;
    const std::uint64_t first = node.index - node.index % count;
    const std::uint64_t end = std::min(first + count, layout_.level(node.level).nodes);
    for (std::uint64_t index = first; index < end; ++index) {
      if (index / had != node.index / had) {
        add_step(batch, node.level, index, Traffic::reencryption,
                 std::max(batch.start, parent->arrived.time()));
        batch.steps.back().parent = parent;
      }
    }
  }
}

// Something that must end before the batch can start its jobs, or null.
Completion* NonceTree::first_obstacle(Batch& batch) {
  // Parents come first, since each may show that there are siblings to fetch.
  for (std::size_t i = 1; i <= batch.advanced && i < batch.path_length; ++i) {
    if (Completion& arrived = batch.steps[i].node->arrived; !arrived.known()) {
      return &arrived;
    }
  }
  for (std::size_t i = 0; i < batch.steps.size(); ++i) {
    Step& step = batch.steps[i];
    Node& node = *step.node;
    if (!node.arrived.known()) {
      return &node.arrived;
    }
    if (step.trailer && !step.trailer->arrived.known()) {
      return &step.trailer->arrived;
    }
    const bool may_be_rewritten = i < batch.advanced || i >= batch.path_length;
    if (may_be_rewritten && node.claimed && !node.trusted.known()) {
      return &node.trusted;
    }
    const bool may_change = may_be_rewritten || (i == batch.advanced && i > 0);
    if (may_change && !node.settled.known()) {
      return &node.settled;
    }
  }
  return nullptr;
}

}  // namespace memgrove::protection
