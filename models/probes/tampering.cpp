#include "probes/tampering.hpp"

#include <numeric>

#include "base/errors.hpp"
#include "protection/nonce_tree/bit_fields.hpp"

namespace memgrove::probes {
namespace {

using protection::Field;
using Move = Attack::Move;

constexpr std::array move_names{"spoof",  "splice",      "replay-leaf",  "replay-tag",
                                "replay", "replay-path", "replay-image", "replay-balanced"};

// `bytes` starts at `base`.
std::uint64_t value_of(const Field& field, Address base, ConstBytes bytes) {
  return protection::get_bits(bytes, field.first_bit - 8 * base, field.bits);
}

// A value that does not fit wraps round.
void set_value(const Field& field, Address base, Bytes bytes, std::uint64_t value) {
  protection::set_bits(bytes, field.first_bit - 8 * base, field.bits,
                       value & protection::ones(field.bits));
}

}  // namespace

std::vector<Attack> Attack::all() {
  std::vector<Attack> attacks;
  attacks.reserve(move_names.size() + Field::names.size());
  for (std::size_t move = 0; move < move_names.size(); ++move) {
    attacks.push_back({static_cast<Move>(move)});
  }
  for (std::size_t kind = 0; kind < Field::names.size(); ++kind) {
    attacks.push_back({Move::flip, static_cast<Field::Kind>(kind)});
  }
  return attacks;
}

Attack Attack::named(std::string_view name) {
  const std::vector<Attack> attacks = all();
  return attacks.at(std::ranges::find(attacks, name, &Attack::name) - attacks.begin());
}

std::string Attack::name() const {
  return move == Move::flip
             ? std::string("flip-") + Field::names.at(static_cast<std::size_t>(flipped))
             : move_names.at(static_cast<std::size_t>(move));
}

bool Tamperer::Plan::touches(Address line) const {
  return std::ranges::any_of(alterations, [line](const Alteration& alteration) {
    return alteration.address < line + line_bytes &&
           line < alteration.address + alteration.bytes.size();
  });
}

Tamperer::Tamperer(BusProbe& probe, const protection::Layout& layout, Anatomy anatomy,
                   std::uint64_t seed)
    : probe_(probe),
      layout_(layout),
      anatomy_(std::move(anatomy)),
      random_(seed, Stream::tampering) {}

std::vector<Field> Tamperer::fields(std::uint64_t leaf, Field::Kind kind,
                                    std::optional<unsigned> level) const {
  protection::Fields found = anatomy_(leaf);
  std::erase_if(found, [&](const Field& field) {
    return field.kind != kind || field.level != level.value_or(field.level);
  });
  return found;
}

bool Tamperer::applies(const Attack& attack, std::optional<unsigned> level) const {
  const bool has_two_leaves = layout_.leaves().nodes > 1;
  switch (attack.move) {
    case Move::splice:
      return has_two_leaves;
    case Move::replay_balanced:
      return has_two_leaves && !fields(0, Field::Kind::counter, {}).empty();
    case Move::flip:
      return !fields(0, attack.flipped, level).empty();
    default:
      return true;
  }
}

Tamperer::Target Tamperer::target_of(const TamperSettings& script) const {
  if (script.address >= layout_.data_bytes()) {
    throw InputError("tamper.address: {:#x} lies outside the {} of protected memory",
                     script.address, format_size(layout_.data_bytes()));
  }
  if (script.since > script.at) {
    throw InputError("tamper.since: a replay cannot go back to after tamper.at");
  }
  const std::uint64_t leaf = layout_.leaf_at(script.address);
  const Target target{leaf, (leaf + 1) % layout_.leaves().nodes, script.level};
  if (!applies(Attack::named(script.kind), target.level)) {
    throw InputError("tamper.kind: this design has nothing for {} to alter{}", script.kind,
                     script.level ? fmt::format(" at level {}", *script.level) : "");
  }
  return target;
}

Tamperer::Plan Tamperer::plan(const Attack& attack, const Target& target) {
  const Address address = layout_.address_of(layout_.depth(), target.leaf);
  const std::uint64_t bytes = layout_.leaves().node_bytes;
  switch (attack.move) {
    case Move::spoof: {
      std::vector<std::uint8_t> forged(bytes);
      random_.fill(forged);
      return {{{address, forged}}};
    }
    case Move::splice:
      return {{{address, probe_.read(layout_.address_of(layout_.depth(), target.donor), bytes)},
               {layout_.trailer_of(target.leaf),
                probe_.read(layout_.trailer_of(target.donor), layout_.trailer_bytes())}}};
    case Move::flip:
      return flip(attack.flipped, target);
    default:
      return replay(attack.move, target.leaf);
  }
}

Tamperer::Plan Tamperer::flip(Field::Kind kind, const Target& target) {
  const std::vector<Field> choices = fields(target.leaf, kind, target.level);
  const Field& field = choices[random_.below(choices.size())];
  const std::uint64_t bit = field.first_bit + random_.below(field.bits);
  std::vector<std::uint8_t> byte = probe_.read(bit / 8, 1);
  byte[0] ^= 1 << bit % 8;
  return {{{bit / 8, byte}}, field.level};
}

Tamperer::Plan Tamperer::replay(Move move, std::uint64_t leaf) {
  Plan plan;
  const auto recall = [&](Address address, std::uint64_t length) {
    plan.alterations.push_back({address, probe_.recall(address, length)});
  };
  if (move == Move::replay_image) {
    for (const auto& [address, line] : probe_.recorded()) {
      recall(address, line.size());
    }
    return plan;
  }
  const unsigned depth = layout_.depth();
  const unsigned nodes = move == Move::replay_path ? depth : (move == Move::replay ? 1 : 0);
  for (unsigned height = 0; height <= std::min(nodes, depth); ++height) {
    recall(layout_.address_of(depth - height, layout_.ancestor(leaf, height)),
           layout_.level(depth - height).node_bytes);
  }
  if (move != Move::replay_leaf) {
    recall(layout_.trailer_of(leaf), layout_.trailer_bytes());
  }
  if (move == Move::replay_balanced) {
    plan.alterations.push_back(balanced_counters(leaf));
  }
  return plan;
}

// Sets the leaf's counter back, and a neighbour's forward by as much, so that their sum stays.
Tamperer::Alteration Tamperer::balanced_counters(std::uint64_t leaf) {
  const unsigned level = layout_.depth() - 1;
  const Address node = layout_.address_of(level, layout_.ancestor(leaf));
  std::vector<std::uint8_t> bytes = probe_.read(node, layout_.level(level).node_bytes);
  const std::vector<std::uint8_t> old = probe_.recall(node, bytes.size());
  std::uint64_t steps = 0;  // Of the least significant part.
  for (const Field& part : fields(leaf, Field::Kind::counter, level)) {
    steps = value_of(part, node, bytes) - value_of(part, node, old);
    set_value(part, node, bytes, value_of(part, node, old));
  }
  const Field other = fields(leaf ^ 1, Field::Kind::counter, level).back();
  set_value(other, node, bytes, value_of(other, node, bytes) + steps);
  return {node, bytes};
}

std::uint64_t Tamperer::strike(const Plan& plan) {
  std::uint64_t changed = 0;
  for (const auto& [address, bytes] : plan.alterations) {
    const std::vector<std::uint8_t> before = probe_.read(address, bytes.size());
    changed = std::inner_product(bytes.begin(), bytes.end(), before.begin(), changed, std::plus(),
                                 std::not_equal_to());
    probe_.write(address, bytes);
  }
  return changed;
}

void TamperSettings::declare(Parameters& parameters) {
  std::vector<std::string> kinds{"none"};
  for (const Attack& attack : Attack::all()) {
    kinds.push_back(attack.name());
  }
  const Range instant = Range::duration(0, 1000 * second);
  parameters.declare("tamper.kind", kind, kinds,
                     "One attack on memory: during run, or in place of attack's campaigns.");
  parameters.declare("tamper.address", address, Range::size(0, pib),
                     "A physical address in the leaf that is attacked.");
  parameters.declare("tamper.level", level, Range::count(0, 48),
                     "The level of a flip, from 0 at the top to the leaves. Auto is any.");
  parameters.declare("tamper.at", at, instant, "When memory is altered.");
  parameters.declare("tamper.since", since, instant, "The instant that a replay goes back to.");
}

}  // namespace memgrove::probes
