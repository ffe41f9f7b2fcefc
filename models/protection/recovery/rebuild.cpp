#include "protection/recovery/rebuild.hpp"

#include "protection/recovery/window.hpp"
#include "protection/tag.hpp"

namespace memgrove::protection {

Rebuild::Rebuild(const Design& design, const Ciphers& ciphers, Port& port)
    : design_(design),
      layout_(design.layout),
      ciphers_(ciphers),
      port_(port),
      format_(design.settings),
      formats_(CounterFormat::of_levels(design.settings)),
      touched_lines_(port.touched_lines()),
      roots_(layout_.roots()) {}

Task<Time> Rebuild::run(const RecoveryState& state, Time at) {
  const std::size_t width = design_.engine.max_requests;
  Level nodes = touched_nodes(layout_.depth() - 1);
  if (design_.settings.leaf_check == LeafCheck::recovery) {
    const Layout::Level& leaves = layout_.leaves();
    touched_leaves_ = touched(0, leaves.nodes, leaves.slot_bytes);
    touched_leaves_.merge(
        touched(layout_.trailer_of(0), leaves.nodes, layout_.trailer_slot_bytes()));
    for (const std::uint64_t leaf : touched_leaves_) {
      node_in(nodes, layout_.ancestor(leaf));
    }
  }
  at = co_await in_window(nodes, width, at,
                          [this](auto& node, Time start) { return survey(node, start); });

  for (unsigned level = layout_.depth(); level-- > 0;) {
    Level parents = count(level, nodes, at);
    if (failure_) {
      throw Failure(*failure_);
    }
    at = co_await in_window(nodes, width, at, [this, level](auto& node, Time start) {
      return seal(level, node, start);
    });
    nodes = std::move(parents);
  }

  const bool sums = design_.settings.recovery == Recovery::scue;
  if (sums ? roots_ != state.roots : hash_ != state.tag) {
    const unsigned lowest = layout_.depth() - 1;
    throw Failure(Failure::Kind::integrity, layout_.address_of(lowest, 0), lowest, at,
                  sums ? "the leaf counters do not add up to the root"
                       : "the leaf counters do not match the recovery tag");
  }
  co_return at;
}

// All of them, if memory cannot tell.
std::set<std::uint64_t> Rebuild::touched(Address base, std::uint64_t slots,
                                         std::uint64_t slot_bytes) const {
  std::set<std::uint64_t> found;
  const auto add = [&](std::uint64_t first, std::uint64_t end) {
    for (std::uint64_t slot = first; slot < std::min(end, slots); ++slot) {
      found.insert(found.end(), slot);
    }
  };
  if (!touched_lines_) {
    add(0, slots);
    return found;
  }
  for (const Address line : *touched_lines_) {
    if (line >= base) {
      add((line - base) / slot_bytes, divide_up(line - base + line_bytes, slot_bytes));
    }
  }
  return found;
}

Rebuild::Level Rebuild::touched_nodes(unsigned level) const {
  const Layout::Level& place = layout_.level(level);
  Level nodes;
  for (const std::uint64_t index : touched(place.base, place.nodes, place.slot_bytes)) {
    node_in(nodes, index);
  }
  return nodes;
}

Rebuild::Node& Rebuild::node_in(Level& level, std::uint64_t index) const {
  Node& node = level[index];
  node.bytes.resize(layout_.level(0).node_bytes);
  return node;
}

Task<Time> Rebuild::survey(Level::value_type& lowest, Time at) {
  auto& [index, node] = lowest;
  Completion arrived;
  port_.read(Traffic::counters, layout_.address_of(layout_.depth() - 1, index),
             Bytes(node.bytes).first(format_.stored_bytes()), at, arrived);
  at = co_await arrived;
  Time done = at;
  if (design_.settings.recovery == Recovery::crystalor) {
    std::vector<std::uint8_t> message(format_.message_bytes());
    // The register leaves out the initial image, which is the simulator's doing and takes no time.
    CipherJob initial = hash_job(Operation::seal, index, {}, message, at);
    ciphers_.execute(initial);
    format_.expand(node.bytes, message);
    CipherJob hash = hash_job(Operation::seal, index, {}, message, at);
    port_.submit(hash);
    done = co_await hash.done;
    hash_ = crypto::xor_blocks(hash_, crypto::xor_blocks(hash.new_tag, initial.new_tag));
  }
  if (design_.settings.leaf_check == LeafCheck::recovery) {
    done = std::max(done, co_await check_leaves(lowest, at));
  }
  co_return done;
}

Task<Time> Rebuild::check_leaves(const Level::value_type& lowest, Time at) {
  struct Check {
    std::uint64_t leaf;
    std::vector<std::uint8_t> bytes;
    Completion arrived{};
    CipherJob job{};
  };
  const auto& [index, node] = lowest;
  const std::uint64_t first = index * format_.arity();
  const std::uint64_t end = std::min(first + format_.arity(), layout_.leaves().nodes);
  const std::uint64_t bytes = design_.settings.leaf;

  // The last node may have counters with no leaf to vouch for them, which would pad a sum.
  for (std::uint64_t child = end - first; child < format_.arity() && format_.group() == 1;
       ++child) {
    if (format_.value(node.bytes, child) != 0) {
      fail(Failure::Kind::integrity, layout_.depth() - 1, index, at);
    }
  }

  std::vector<std::uint8_t> tags((end - first) * layout_.trailer_slot_bytes());
  Completion tags_arrived;
  port_.read(Traffic::tags, layout_.trailer_of(first), tags, at, tags_arrived);
  std::deque<Check> checks;
  for (std::uint64_t leaf = first; leaf < end; ++leaf) {
    const std::uint64_t counter = format_.value(node.bytes, leaf - first);
    if (counter != 0 || touched_leaves_.contains(leaf)) {
      Check& check = checks.emplace_back(Check{leaf, std::vector<std::uint8_t>(2 * bytes)});
      const Address address = layout_.address_of(layout_.depth(), leaf);
      check.job = {.level = layout_.depth(),
                   .address = address,
                   .old_nonce = crypto::make_nonce(address, counter),
                   .stored = Bytes(check.bytes).first(bytes),
                   .plain = Bytes(check.bytes).last(bytes),
                   .nonce_at = at};
      port_.read(Traffic::data, address, check.job.stored, at, check.arrived);
    }
  }
  const auto tag_of = [&](const Check& check) {
    return Bytes(tags).subspan((check.leaf - first) * layout_.trailer_slot_bytes(),
                               design_.tag_bytes());
  };
  for (Check& check : checks) {
    check.job.data_at = co_await check.arrived;
    if (design_.definition.tag_is_iv) {
      const Time tag_at = co_await tags_arrived;
      check.job.data_at = std::max(check.job.data_at, tag_at);
      std::ranges::copy(tag_of(check), check.job.old_tag.begin());
    }
    port_.submit(check.job);
  }
  at = co_await tags_arrived;
  for (Check& check : checks) {
    at = std::max(at, co_await check.job.done);
    if (!tag_matches(check.job.old_tag, tag_of(check))) {
      fail(Failure::Kind::integrity, layout_.depth(), check.leaf, at);
    }
  }
  co_return at;
}

Rebuild::Level Rebuild::count(unsigned level, Level& nodes, Time at) {
  if (level == 0) {
    for (auto& [index, node] : nodes) {
      const CounterFormat::Count bound = formats_[level].update_bound(node.bytes);
      if (bound >> design_.settings.counter_bits != 0) {
        fail(Failure::Kind::counter_exhausted, level, index, at);
      }
      roots_[index] = node.counter = static_cast<std::uint64_t>(bound);
    }
    return {};
  }

  const CounterFormat& above = formats_[level - 1];
  Level parents = touched_nodes(level - 1);
  for (const auto& [index, node] : nodes) {
    Node& parent = node_in(parents, layout_.parent(level, index));
    if (!above.add_bound(parent.bytes, layout_.position(level, index),
                         formats_[level].update_bound(node.bytes))) {
      fail(Failure::Kind::counter_exhausted, level, index, at);
    }
  }
  // An untouched node shares its major with its group, and so may have a new counter too.
  for (const auto& [index, parent] : parents) {
    const std::uint64_t first = index * above.arity();
    const std::uint64_t end = std::min(first + above.arity(), layout_.level(level).nodes);
    for (std::uint64_t child = first; child < end; ++child) {
      if (const std::uint64_t counter = above.value(parent.bytes, child - first); counter != 0) {
        node_in(nodes, child).counter = counter;
      }
    }
  }
  return parents;
}

Task<Time> Rebuild::seal(unsigned level, Level::value_type& entry, Time at) {
  auto& [index, node] = entry;
  const Address address = layout_.address_of(level, index);
  std::vector<std::uint8_t> message(format_.message_bytes());
  format_.expand(node.bytes, message);
  CipherJob job{.unit = Unit::node,
                .operation = Operation::seal,
                .level = level,
                .address = address,
                .new_nonce = crypto::make_nonce(address, node.counter),
                .stored = message,
                .plain = message,
                .nonce_at = at,
                .data_at = at};
  port_.submit(job);
  at = co_await job.done;
  store_tag(job.new_tag, Bytes(node.bytes).last(design_.tag_bytes()));

  // The leaves' counters stay as they are.
  const bool is_lowest = level + 1 == layout_.depth();
  const std::uint64_t offset = is_lowest ? format_.stored_bytes() : 0;
  Completion accepted;
  port_.write(is_lowest ? Traffic::counters : Traffic::tree, address + offset,
              Bytes(node.bytes).subspan(offset), at, accepted);
  co_return co_await accepted;
}

void Rebuild::fail(Failure::Kind kind, unsigned level, std::uint64_t index, Time at) {
  if (!failure_) {
    failure_.emplace(kind, layout_.address_of(level, index), level, at);
  }
}

}  // namespace memgrove::protection
