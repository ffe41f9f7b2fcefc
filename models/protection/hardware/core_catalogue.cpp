#include "protection/hardware/core_catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace memgrove::protection {
namespace {

constexpr std::uint64_t most_ascon_rounds = 8;

std::vector<CoreDefinition> list_cores() {
  std::vector<CoreDefinition> cores{
      {"aes-encrypt-pipelined", CoreKind::aes_encrypt, {10, 1}},
      {"aes-decrypt-pipelined", CoreKind::aes_decrypt, {10, 1}},
      {"aes4-round", CoreKind::aes4, {4, 4}},
      {"prince-pipelined", CoreKind::prince, {2, 1}},
      {"qarma-pipelined", CoreKind::qarma, {2, 1}},
      {"multiplier", CoreKind::multiplier, {1, 1}},
  };
  for (std::uint64_t rounds = 1; rounds <= most_ascon_rounds; ++rounds) {
    cores.push_back({fmt::format("ascon-{}", rounds), CoreKind::ascon, {1, 1}, rounds});
  }
  return cores;
}

}  // namespace

CoreTiming CoreDefinition::timing_for(const CoreInput& input) const {
  const Cycle steps = kind == CoreKind::ascon ? divide_up(input.tweak, rounds_per_step) : 1;
  return {steps * timing.latency, steps * timing.interval};
}

std::span<const CoreDefinition> core_catalogue() {
  static const std::vector<CoreDefinition> cores = list_cores();
  return cores;
}

const CoreDefinition& select_core(CoreKind kind, const EngineSettings& engine) {
  return *std::ranges::find_if(core_catalogue(), [&](const CoreDefinition& core) {
    return core.kind == kind &&
           (kind != CoreKind::ascon || core.rounds_per_step == engine.ascon_rounds);
  });
}

}  // namespace memgrove::protection
