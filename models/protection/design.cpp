#include "protection/design.hpp"

#include "protection/nonce_tree/counter_format.hpp"
#include "protection/recovery/shadow_table.hpp"
#include "protection/resolution.hpp"

namespace memgrove::protection {
namespace {

// Bonsai's lowest nodes hold one group of counters, and no tag.
ProtectionSettings as_counter_line(ProtectionSettings settings) {
  settings.arity = settings.group;
  return settings;
}

}  // namespace

Design::Design(const ProtectionSettings& wanted, const EngineSettings& hardware,
               std::uint64_t run_seed)
    : definition(find_scheme(wanted.scheme)),
      settings(resolved(wanted, definition)),
      engine(resolved(hardware, definition, settings)),
      seed(run_seed),
      layout(lay_out()) {}

std::uint64_t Design::mask_bytes(unsigned level) const {
  const std::uint64_t order = settings.order[settings.order.size() == 1 ? 0 : level];
  return definition.tree == Tree::key ? (order - 1) * settings.mask_bits / 8 : 0;
}

Response Design::response() const {
  if (definition.tree == Tree::key) {
    return Response::rekey;
  }
  return settings.recovery == Recovery::crystalor && settings.initial == Initial::fresh
             ? Response::rebuild
             : Response::lock;
}

std::uint64_t Design::shadow_entries_in(const Layout& tree) const {
  return settings.recovery == Recovery::anubis && settings.update == Update::lazy
             ? engine.tree_cache_bytes() / tree.level(0).slot_bytes + engine.max_requests
             : 0;
}

std::uint64_t Design::shadow_entry_bytes() const {
  return round_up(ShadowTable::header_bytes + CounterFormat(settings).stored_bytes(), line_bytes);
}

CounterFormat Design::lowest_counters() const {
  return CounterFormat(definition.tree == Tree::bonsai ? as_counter_line(settings) : settings);
}

std::uint64_t Design::node_bytes(unsigned level) const {
  if (definition.tree == Tree::key) {
    return mask_bytes(level) + *settings.arity * node_key_bytes;
  }
  if (definition.has_tagged_nodes()) {
    return lowest_counters().stored_bytes() + tag_bytes();
  }
  const bool holds_counters = definition.tree == Tree::bonsai && level + 1 == *settings.depth;
  return holds_counters ? lowest_counters().stored_bytes() : *settings.arity * hash_bytes();
}

Layout Design::lay_out() const {
  if (!definition.protects()) {
    return Layout(*settings.size);
  }
  const auto depth = static_cast<unsigned>(*settings.depth);
  std::vector<Layout::NodeShape> nodes;
  nodes.reserve(depth);
  for (unsigned level = 0; level < depth; ++level) {
    nodes.push_back({arity_at(settings, definition.tree, depth - 1 - level), node_bytes(level)});
  }
  Layout tree(*settings.size, settings.leaf, mask_bytes(depth) + tag_bytes(), nodes);
  if (const std::uint64_t entries = shadow_entries_in(tree); entries > 0) {
    tree.append(entries * shadow_entry_bytes());
  }
  return tree;
}

}  // namespace memgrove::protection
