#pragma once

#include <bitset>
#include <boost/container/small_vector.hpp>

#include "protection/metadata_cache.hpp"
#include "protection/trailer_store.hpp"

namespace memgrove::protection {

// A node or a leaf of a nonce tree while it is on chip. A node's bytes are its counters and its
// tag; a leaf's are its ciphertext and then its plaintext.
struct NodeState {
  // 1,024 counters of 64 bits, and a tag.
  static constexpr std::size_t most_lines = 129;

  unsigned level = 0;
  std::uint64_t index = 0;
  // Some request has started the job that checks it.
  bool claimed = false;
  // It and all its ancestors have verified.
  Completion trusted{};
  // Open while a new version is being sealed and handed to the port.
  Completion settled{};
  std::bitset<most_lines> changed_lines{};
};

using NodeCache = MetadataCache<NodeState>;
using Node = NodeCache::Entry;

// What one request does to one node.
struct Step {
  Step(NodeCache::Ref held, Traffic traffic) : node(std::move(held)), kind(traffic) {}

  NodeCache::Ref node;
  Traffic kind;
  // Null at the top of the path, where the counter is a root or is not needed.
  Node* parent = nullptr;
  TrailerStore::Line trailer{};
  // How many of the parent's children the batch has, for an overflow of this one's counter.
  std::uint64_t gathered = 1;
  bool checks = false;
  bool rewrites = false;
  std::uint64_t old_counter = 0;
  CipherJob job;
};

// The nodes that one request works on: a path from its target upwards, and after it any siblings
// that an overflow drags in.
struct Batch {
  boost::container::small_vector<Step, 10> steps;
  std::size_t path_length = 0;
  // How many steps, from the target up, get a new counter.
  std::size_t advanced = 0;
  // When the metadata cache has been looked up.
  Time start = 0;
  // The MAC inputs of the steps' jobs.
  boost::container::small_vector<std::uint8_t, 1536> messages;

  // Parents come before their children in this order.
  Step& top_down(std::size_t i) { return steps[i < path_length ? path_length - 1 - i : i]; }

  // When every node was there and when all had verified, for a request that began at `at`.
  Outcome verification(Time at) const {
    const Step& target = steps.front();
    Outcome outcome{
        .data_at = std::max(at, target.node->arrived.time()),
        .metadata_at = std::max(start, target.trailer ? target.trailer->arrived.time() : 0),
        .done = std::max(start, target.node->trusted.time())};
    for (std::size_t i = 1; i < steps.size(); ++i) {
      outcome.metadata_at = std::max(outcome.metadata_at, steps[i].node->arrived.time());
      outcome.done = std::max(outcome.done, steps[i].node->trusted.time());
    }
    outcome.cipher_at = outcome.done;
    return outcome;
  }
};

}  // namespace memgrove::protection
