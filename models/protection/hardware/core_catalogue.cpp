#include "protection/hardware/core_catalogue.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/errors.hpp"
#include "crypto/ascon.hpp"

namespace memgrove::protection {
namespace {

constexpr std::uint64_t most_ascon_rounds = 8;

CoreDefinition ascon_core(std::string name, std::uint64_t rounds_per_step, Cycle step) {
  CoreDefinition core{std::move(name), CoreKind::ascon, {step, step}, rounds_per_step};
  for (std::uint64_t rounds = 1; rounds <= crypto::ascon_max_rounds; ++rounds) {
    const Cycle cycles = step * divide_up(rounds, rounds_per_step);
    core.timing_by_rounds.push_back({cycles, cycles});
  }
  return core;
}

// rtl/masked derives these figures.
void add_masked_cores(std::vector<CoreDefinition>& cores, CoreMasking masking) {
  const MaskingDescription& masked = describe(masking);
  const auto add = [&](CoreDefinition core, std::size_t product_bits) {
    core.name += fmt::format("-{}", masked.name);
    core.shares = masked.shares;
    core.random_bits = product_bits * masked.masks;
    cores.push_back(std::move(core));
  };
  // The bits of all the products in an S-box, and of the widest.
  constexpr std::size_t sbox_products = 18;
  constexpr std::size_t widest_product = 8;
  for (const CoreKind kind : {CoreKind::aes_encrypt, CoreKind::aes_decrypt}) {
    for (const std::string_view architecture : masked.architectures) {
      const bool serial = architecture == "serial";
      const Cycle cycles = 10 * masked.sbox_stages + (serial ? 1 + 11 * 16 : 0);
      add({fmt::format("{}-{}", describe(kind).name, architecture), kind, {cycles, cycles}},
          serial ? sbox_products : 20 * widest_product);
    }
  }
  add({"aes-sbox", CoreKind::aes_sbox, {masked.sbox_stages, 1}}, sbox_products);
  if (masking != CoreMasking::ti) {
    add(ascon_core("ascon", 1, 2), describe(CoreKind::ascon).data_bits);
  }
}

std::vector<CoreDefinition> list_cores() {
  std::vector<CoreDefinition> cores{
      {"aes-encrypt-pipelined", CoreKind::aes_encrypt, {10, 1}},
      {"aes-encrypt-round", CoreKind::aes_encrypt, {10, 10}},
      {"aes-encrypt-serial", CoreKind::aes_encrypt, {217, 217}},
      {"aes-decrypt-pipelined", CoreKind::aes_decrypt, {10, 1}},
      {"aes-decrypt-round", CoreKind::aes_decrypt, {10, 10}},
      {"aes-decrypt-serial", CoreKind::aes_decrypt, {217, 217}},
      {"aes4-round", CoreKind::aes4, {4, 4}},
      {"aes4-serial", CoreKind::aes4, {68, 68}},
      {"prince-pipelined", CoreKind::prince, {2, 1}},
      {"prince-round", CoreKind::prince, {12, 12}},
      {"qarma-pipelined", CoreKind::qarma, {2, 1}},
      {"qarma-round", CoreKind::qarma, {14, 14}},
      {"multiplier", CoreKind::multiplier, {1, 1}},
      {"aes-sbox", CoreKind::aes_sbox, {describe(CoreMasking::none).sbox_stages, 1}},
  };
  for (std::uint64_t rounds = 1; rounds <= most_ascon_rounds; ++rounds) {
    cores.push_back(ascon_core(fmt::format("ascon-{}", rounds), rounds, 1));
  }
  for (const CoreMasking masking :
       {CoreMasking::dom1, CoreMasking::dom2, CoreMasking::dom3, CoreMasking::ti}) {
    add_masked_cores(cores, masking);
  }
  return cores;
}

const CoreDefinition* find_core(std::string_view name) {
  const auto found = std::ranges::find(core_catalogue(), name, &CoreDefinition::name);
  return found == core_catalogue().end() ? nullptr : &*found;
}

const CoreDefinition& masked_core(CoreKind kind, std::string_view architecture,
                                  CoreMasking masking) {
  const std::string_view name = describe(kind).name;
  const std::string_view suffix = describe(masking).name;
  for (const std::string& choice :
       {fmt::format("{}-{}-{}", name, architecture, suffix), fmt::format("{}-{}", name, suffix)}) {
    if (const CoreDefinition* core = find_core(choice)) {
      return *core;
    }
  }
  throw InputError("engine.masking: the design needs {}, which has no {} core; use dom1 to dom3",
                   name, suffix);
}

const CoreDefinition& plain_core(CoreKind kind, std::string_view architecture,
                                 std::uint64_t ascon_rounds) {
  const std::string_view name = describe(kind).name;
  if (kind == CoreKind::ascon) {
    if (const CoreDefinition* core = find_core(fmt::format("{}-{}", name, ascon_rounds))) {
      return *core;
    }
    throw InputError("no Ascon core does {} rounds in a cycle", ascon_rounds);
  }
  // A kind that lacks an architecture has a round-based core, or just one.
  for (const std::string_view choice : {architecture, std::string_view("round")}) {
    if (const CoreDefinition* core = find_core(fmt::format("{}-{}", name, choice))) {
      return *core;
    }
  }
  return *find_core(name);
}

const CoreDefinition& own_core(CoreKind kind, std::string_view architecture,
                               const EngineSettings& engine) {
  return engine.masking != CoreMasking::none && is_maskable(kind)
             ? masked_core(kind, architecture, engine.masking)
             : plain_core(kind, architecture, engine.ascon_rounds);
}

std::vector<UserCore>& added_cores() {
  static std::vector<UserCore> cores;
  return cores;
}

const CoreDefinition& measured(const UserCore& core, CoreKind kind) {
  static std::map<std::pair<std::string, CoreKind>, CoreDefinition> known;
  const std::pair key{core.name, kind};
  if (!known.contains(key)) {
    known.emplace(key, core.measure(kind));
  }
  return known.at(key);
}

}  // namespace

const KindDescription& describe(CoreKind kind) {
  static constexpr std::array<KindDescription, core_kinds> kinds{{
      {"aes-encrypt", 256, 128},
      {"aes-decrypt", 256, 128},
      {"aes4", 512, 128},
      {"prince", 128, 64},
      {"qarma", 128, 64},
      {"ascon", 1, 320},
      {"multiplier", 64, 64},
      {"aes-sbox", 1, 8},
  }};
  return kinds.at(static_cast<std::size_t>(kind));
}

CoreTiming CoreDefinition::timing_for(const CoreInput& input) const {
  return timing_by_rounds.empty() ? timing : timing_by_rounds.at(input.tweak - 1);
}

std::span<const CoreDefinition> core_catalogue() {
  static const std::vector<CoreDefinition> cores = list_cores();
  return cores;
}

void add_user_core(UserCore core) {
  // Sorted, so that the order of linking does not show.
  const auto place = std::ranges::upper_bound(added_cores(), core.name, {}, &UserCore::name);
  added_cores().insert(place, std::move(core));
}

std::span<const UserCore> user_cores() {
  return added_cores();
}

std::vector<std::string> core_choices() {
  const auto& architectures = describe(CoreMasking::none).architectures;
  std::vector<std::string> choices{"auto"};
  choices.insert(choices.end(), architectures.begin(), architectures.end());
  for (const UserCore& core : user_cores()) {
    choices.push_back(core.name);
  }
  return choices;
}

const CoreDefinition& select_core(CoreKind kind, const EngineSettings& engine) {
  const MaskingDescription& masking = describe(engine.masking);
  const bool is_aes =
      kind == CoreKind::aes_encrypt || kind == CoreKind::aes_decrypt || kind == CoreKind::aes4;
  const auto& architectures = (is_aes ? masking : describe(CoreMasking::none)).architectures;
  if (const std::string choice = engine.resolved_core(is_aes);
      std::ranges::contains(architectures, choice)) {
    return own_core(kind, choice, engine);
  }
  const auto user = std::ranges::find(user_cores(), engine.core, &UserCore::name);
  if (user == user_cores().end()) {
    throw InputError("there is no core {}; the choices are {}", engine.core,
                     fmt::join(core_choices(), ", "));
  }
  if (!std::ranges::contains(user->kinds, kind)) {
    return own_core(kind, architectures.front(), engine);
  }
  const CoreDefinition& core = measured(*user, kind);
  if (is_maskable(kind) && core.shares < masking.shares) {
    throw InputError("engine.masking: {} needs {} shares, and the core {} has {}", masking.name,
                     masking.shares, core.name, core.shares);
  }
  return core;
}

}  // namespace memgrove::protection
