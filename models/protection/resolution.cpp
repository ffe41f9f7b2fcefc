#include "protection/resolution.hpp"

#include <algorithm>
#include <bit>

#include "base/errors.hpp"
#include "protection/nonce_tree/counter_format.hpp"
#include "protection/nonce_tree/counter_pool.hpp"

namespace memgrove::protection {
namespace {

constexpr std::uint64_t usual_group = 8;
constexpr std::uint64_t usual_minor_bits = 8;
constexpr std::uint64_t bonsai_minor_bits = 7;

void check_counters(Counters counters, const SchemeDefinition& scheme) {
  if ((counters != Counters::none) != scheme.has_counters()) {
    throw InputError("protection.counters: {} {}", scheme.name,
                     scheme.has_counters() ? "needs counters" : "has no counters");
  }
  if (scheme.tree == Tree::tec && counters != Counters::plain) {
    throw InputError("protection.counters: {} has only plain counters", scheme.name);
  }
  if (scheme.tree == Tree::bonsai && counters == Counters::vault) {
    throw InputError(
        "protection.counters: vault shapes a whole tree of counters, and {} has them "
        "only next to the leaves",
        scheme.name);
  }
}

void resolve_parts(ProtectionSettings& settings, const SchemeDefinition& scheme) {
  // A scheme without a tree is a baseline for any platform, so it ignores what does not apply.
  if (settings.counters == Counters::automatic || scheme.tree == Tree::none) {
    settings.counters = scheme.counters;
  }
  if (settings.recovery == Recovery::automatic || scheme.tree == Tree::none) {
    settings.recovery = scheme.recovery;
  }
  check_counters(settings.counters, scheme);
  if (settings.recovery != Recovery::none && scheme.tree != Tree::nonce) {
    throw InputError("protection.recovery: {} {}", scheme.name,
                     settings.counters == Counters::none ? "has no counters to recover a tree from"
                                                         : "is not a nonce tree, so it has none");
  }
  if (settings.recovery != scheme.recovery && scheme.recovery != Recovery::none) {
    throw InputError("protection.recovery: {} is defined by its recovery; without it, use elm2",
                     scheme.name);
  }
  if (scheme.tree != Tree::none && scheme.tree != Tree::key &&
      std::ranges::max(settings.order) > 1) {
    throw InputError("protection.order: only MEAS masks its data, and the scheme is {}",
                     scheme.name);
  }
  settings.tag_bits = settings.tag_bits.value_or(scheme.tag_bits);
  if (*settings.tag_bits > scheme.widest_tag_bits) {
    throw InputError("protection.tag_bits: the tags of {} have {} bits", scheme.name,
                     scheme.widest_tag_bits);
  }
  if (scheme.tag_is_iv && *settings.tag_bits != scheme.tag_bits) {
    throw InputError("protection.tag_bits: {} decrypts with its tag, and so needs all {} bits",
                     scheme.name, scheme.tag_bits);
  }
}

void resolve_recovery(ProtectionSettings& settings) {
  const bool is_scue = settings.recovery == Recovery::scue;
  const bool is_anubis = settings.recovery == Recovery::anubis;
  if ((is_scue || is_anubis) && settings.counters != Counters::plain) {
    throw InputError("protection.recovery: {} needs plain counters, as an overflow {}",
                     recovery_names.at(static_cast<std::size_t>(settings.recovery)),
                     is_scue ? "breaks its sums" : "changes more than its table records");
  }
  if (settings.recovery == Recovery::crystalor && settings.counters == Counters::morphable) {
    throw InputError(
        "protection.recovery: crystalor cannot rebuild morphable counters: a reset moves them "
        "further than its equations allow for, so a nonce could repeat");
  }
  if (settings.initial == Initial::automatic) {
    settings.initial = is_scue ? Initial::fresh : Initial::aged;
  }
  if (is_scue && settings.initial == Initial::aged) {
    throw InputError("protection.initial: aged counters do not add up, so scue needs fresh ones");
  }
  if (settings.leaf_check == LeafCheck::automatic ||
      (!is_scue && settings.recovery != Recovery::crystalor)) {
    settings.leaf_check = is_scue ? LeafCheck::recovery : LeafCheck::use;
  }
}

bool fills_a_line(Counters counters) {
  return counters == Counters::vault || counters == Counters::morphable;
}

// The settings come to describe the lowest level.
void resolve_fixed_node(ProtectionSettings& settings) {
  constexpr std::uint64_t fewest_counter_bits = 32;
  const char* name = counters_names.at(static_cast<std::size_t>(settings.counters));
  const CounterFormat format(settings);
  if (settings.arity.value_or(format.arity()) != format.arity()) {
    throw InputError("protection.arity: {} counters put {} in a lowest node, not {}; use auto",
                     name, format.arity(), *settings.arity);
  }
  if (const std::uint64_t room = 8 * line_bytes - format.stored_bits(); *settings.tag_bits > room) {
    throw InputError("protection.tag_bits: {} counters leave {} bits of a line for the tag, not {}",
                     name, room, *settings.tag_bits);
  }
  if (settings.counter_bits < fewest_counter_bits) {
    throw InputError("protection.counter_bits: {} counters need at least {}", name,
                     fewest_counter_bits);
  }
  settings.arity = settings.group = format.arity();
  settings.minor_bits = format.minor_bits();
}

void check_minor_bits(const ProtectionSettings& settings) {
  if (settings.counters == Counters::split && *settings.minor_bits >= settings.counter_bits) {
    throw InputError("protection.minor_bits: {} leaves no major in a counter of {} bits",
                     *settings.minor_bits, settings.counter_bits);
  }
}

void resolve_counter_node(ProtectionSettings& settings) {
  if (fills_a_line(settings.counters)) {
    resolve_fixed_node(settings);
    return;
  }
  const bool split = settings.counters == Counters::split;
  check_minor_bits(settings);
  settings.group =
      settings.group.value_or(std::min(usual_group, settings.arity.value_or(usual_group)));
  if (!settings.arity) {
    settings.arity = split ? *settings.group : 2;
    const auto doubled_fits = [&] {
      const std::uint64_t bits = 2 * CounterFormat(settings).stored_bits();
      return bits + *settings.tag_bits <= 8 * line_bytes;
    };
    while (doubled_fits()) {
      *settings.arity *= 2;
    }
  }
  if (split && *settings.group > *settings.arity) {
    throw InputError("protection.group: {} children cannot share a major in a node of arity {}",
                     *settings.group, *settings.arity);
  }
  if (settings.initial == Initial::aged &&
      CounterFormat(settings).increments_per_cycle() > CounterPool::longest_cycle) {
    throw InputError(
        "protection.initial: {} minors of {} bits take too long to age; use fresh, as they will "
        "hardly overflow",
        *settings.arity, *settings.minor_bits);
  }
}

void resolve_counter_line(ProtectionSettings& settings) {
  ProtectionSettings line = settings;
  line.arity = std::nullopt;
  if (fills_a_line(settings.counters)) {
    resolve_fixed_node(line);
  } else {
    check_minor_bits(settings);
    const bool split = settings.counters == Counters::split;
    const std::uint64_t each = split ? *settings.minor_bits : settings.counter_bits;
    const std::uint64_t major = settings.counter_bits - each;
    line.group = settings.group.value_or(std::bit_floor((8 * line_bytes - major) / each));
  }
  settings.group = line.group;
  settings.minor_bits = line.minor_bits;
}

// Only Bonsai's counters overflow, so only it would gain from ageing.
void resolve_serial_tree(ProtectionSettings& settings, const SchemeDefinition& scheme) {
  if (scheme.tree == Tree::bonsai && settings.initial == Initial::aged) {
    throw InputError(
        "protection.initial: {} needs fresh counters: its root can be computed at once only if "
        "all untouched subtrees hash alike",
        scheme.name);
  }
  settings.initial = Initial::fresh;
  if (scheme.tree == Tree::tec) {
    resolve_counter_node(settings);
    return;
  }
  settings.arity = settings.arity.value_or(std::bit_floor(8 * line_bytes / settings.hash_bits));
  if (scheme.tree == Tree::bonsai) {
    resolve_counter_line(settings);
  }
}

// Stops growing once it is past any size that can be protected.
std::uint64_t covered_by(const ProtectionSettings& settings, Tree tree, std::uint64_t depth) {
  std::uint64_t bytes = settings.roots * settings.leaf;
  for (unsigned height = 0; height < depth && bytes <= largest_protected_size; ++height) {
    bytes *= arity_at(settings, tree, height);
  }
  return bytes;
}

void resolve_size(ProtectionSettings& settings, const SchemeDefinition& scheme) {
  if (!settings.size) {
    settings.size = settings.depth ? covered_by(settings, scheme.tree, *settings.depth)
                                   : default_protected_size;
  }
  if (*settings.size > largest_protected_size) {
    throw InputError("protection.depth: {} levels of arity {} cover more than the limit of {}",
                     *settings.depth, *settings.arity, format_size(largest_protected_size));
  }
  if (*settings.size % settings.leaf != 0) {
    throw InputError("protection.size: {} is not a whole number of {} leaves",
                     format_size(*settings.size), format_size(settings.leaf));
  }
  std::uint64_t needed = 1;
  while (covered_by(settings, scheme.tree, needed) < *settings.size) {
    ++needed;
  }
  settings.depth = scheme.tree == Tree::none ? 0 : settings.depth.value_or(needed);
  if (scheme.tree != Tree::none && *settings.depth < needed) {
    throw InputError("protection.depth: {} at arity {} needs at least {} levels, not {}",
                     format_size(*settings.size), *settings.arity, needed, *settings.depth);
  }
  if (scheme.tree == Tree::key && settings.order.size() != 1 &&
      settings.order.size() != *settings.depth + 1) {
    throw InputError("protection.order: give one value, or {} ({} levels and the leaves), not {}",
                     *settings.depth + 1, *settings.depth, settings.order.size());
  }
}

void resolve_node_units(EngineSettings& engine, const SchemeDefinition& scheme,
                        const ProtectionSettings& settings) {
  const bool recovers = settings.recovery != Recovery::none;
  const std::uint64_t levels = std::max<std::uint64_t>(*settings.depth, 1);
  engine.mac_units = engine.mac_units.value_or(scheme.one_unit ? (recovers ? 1 : 0) : levels);
  if (*engine.mac_units > 0 || scheme.tree == Tree::none) {
    return;
  }
  if (!scheme.one_unit) {
    throw InputError(
        "engine.mac_units: the leaf unit of {} cannot do its nodes, so it needs 1 or more",
        scheme.name);
  }
  if (recovers) {
    throw InputError(
        "engine.mac_units: recovery works on nodes and leaves at once, so it needs 1 or more");
  }
}

}  // namespace

ProtectionSettings resolved(ProtectionSettings settings, const SchemeDefinition& scheme) {
  resolve_parts(settings, scheme);
  settings.minor_bits = settings.minor_bits.value_or(
      scheme.tree == Tree::bonsai ? bonsai_minor_bits : usual_minor_bits);
  if (scheme.is_serial()) {
    resolve_serial_tree(settings, scheme);
  }
  resolve_recovery(settings);
  if (scheme.tree == Tree::nonce) {
    resolve_counter_node(settings);
  }
  settings.arity = settings.arity.value_or(line_bytes / node_key_bytes);
  settings.group = settings.group.value_or(usual_group);
  resolve_size(settings, scheme);
  return settings;
}

EngineSettings resolved(EngineSettings engine, const SchemeDefinition& scheme,
                        const ProtectionSettings& settings) {
  engine.core = engine.resolved_core(scheme.uses_aes());
  resolve_node_units(engine, scheme, settings);
  engine.log_line_time = engine.log_line_time.value_or(0);
  return engine;
}

std::uint64_t arity_at(const ProtectionSettings& settings, Tree tree, unsigned height) {
  if (tree == Tree::bonsai && height == 0) {
    return *settings.group;
  }
  return settings.counters == Counters::vault ? CounterFormat(settings, height).arity()
                                              : *settings.arity;
}

}  // namespace memgrove::protection
