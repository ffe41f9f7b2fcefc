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

// From the fastest to the smallest.
constexpr std::array<std::string_view, 3> architectures{"pipelined", "round", "serial"};

CoreDefinition ascon_core(std::uint64_t rounds_per_cycle) {
  CoreDefinition core{
      fmt::format("ascon-{}", rounds_per_cycle), CoreKind::ascon, {1, 1}, rounds_per_cycle};
  for (std::uint64_t rounds = 1; rounds <= crypto::ascon_max_rounds; ++rounds) {
    const Cycle cycles = divide_up(rounds, rounds_per_cycle);
    core.timing_by_rounds.push_back({cycles, cycles});
  }
  return core;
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
  };
  for (std::uint64_t rounds = 1; rounds <= most_ascon_rounds; ++rounds) {
    cores.push_back(ascon_core(rounds));
  }
  return cores;
}

const CoreDefinition* find_core(std::string_view name) {
  const auto found = std::ranges::find(core_catalogue(), name, &CoreDefinition::name);
  return found == core_catalogue().end() ? nullptr : &*found;
}

const CoreDefinition& own_core(CoreKind kind, std::string_view architecture,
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
  std::vector<std::string> choices(architectures.begin(), architectures.end());
  for (const UserCore& core : user_cores()) {
    choices.push_back(core.name);
  }
  return choices;
}

const CoreDefinition& select_core(CoreKind kind, const EngineSettings& engine) {
  if (std::ranges::count(architectures, engine.core) != 0) {
    return own_core(kind, engine.core, engine.ascon_rounds);
  }
  const auto user = std::ranges::find(user_cores(), engine.core, &UserCore::name);
  if (user == user_cores().end()) {
    throw InputError("there is no core {}; the choices are {}", engine.core,
                     fmt::join(core_choices(), ", "));
  }
  return std::ranges::count(user->kinds, kind) != 0
             ? measured(*user, kind)
             : own_core(kind, architectures.front(), engine.ascon_rounds);
}

}  // namespace memgrove::protection
