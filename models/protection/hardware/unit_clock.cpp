#include "protection/hardware/unit_clock.hpp"

#include <algorithm>

#include "protection/hardware/synthesis_figures.hpp"

namespace memgrove::protection {
namespace {

// Each has one AES round between its registers, and so runs at engine.clock by definition.
constexpr std::array<std::string_view, 5> aes_rounds{"aes-encrypt-pipelined",
                                                     "aes-decrypt-pipelined", "aes-encrypt-round",
                                                     "aes-decrypt-round", "aes4-round"};

}  // namespace

std::uint64_t unit_clock(const UnitDesign& design, const EngineSettings& engine) {
  const SynthesisFigures* round = synthesised(aes_rounds.front());
  if (engine.clocks == Clocks::one || round == nullptr) {
    return engine.clock;
  }
  // A block with no figures in that library is taken to keep up with an AES round.
  const auto path_of = [round](std::string_view block) {
    const SynthesisFigures* own = synthesised(block);
    const bool scales = own != nullptr && own->library == round->library &&
                        !std::ranges::contains(aes_rounds, block);
    return (scales ? own : round)->critical_path;
  };
  Time longest = path_of(design.block);
  for (const CoreDefinition* core : design.cores) {
    longest = std::max(longest, core != nullptr ? path_of(core->name) : 0);
  }
  return engine.clock * round->critical_path / longest;
}

}  // namespace memgrove::protection
