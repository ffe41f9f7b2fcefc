#include "protection/hardware/unit_design.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "protection/hardware/unit_clock.hpp"
#include "protection/modes/modes.hpp"

namespace memgrove::protection {
namespace {

// By kind. Each stands for whichever core of that kind is chosen.
constexpr std::array<std::string_view, core_kinds> families{
    "aes", "aes", "aes4", "prince", "qarma", "ascon", "multiplier", "aes"};

bool lists(const EngineSettings& engine, std::initializer_list<std::string_view> names) {
  return std::ranges::find_first_of(engine.rtl, names) != engine.rtl.end();
}

void check_feedback(const CoreDefinition& core, const Mode& mode) {
  if (core.timing.interval > core.timing.latency) {
    throw InputError(
        "engine.core: {} keeps its state in the core, which must take an input in the cycle in "
        "which it gives up a result; {} has a latency of {} and an interval of {}",
        mode.name, core.name, core.timing.latency, core.timing.interval);
  }
}

}  // namespace

UnitDesign::UnitDesign(const Mode& carried_out, const EngineSettings& engine)
    : mode(carried_out), block(mode.name) {
  for (std::size_t role = 0; role < roles; ++role) {
    if (const std::optional<CoreKind> kind = mode.cores.in(static_cast<Role>(role))) {
      cores[role] = &select_core(*kind, engine);
      const std::string_view family = families[static_cast<std::size_t>(*kind)];
      core_in_rtl[role] = lists(engine, {"units", "cores", family, cores[role]->name});
    }
  }
  if (const ModeDefinition* definition = find_mode(mode.name)) {
    if (definition->has_threshold_unit && engine.masking == CoreMasking::ti) {
      block += "-ti";
    }
    sequencer_in_rtl = definition->has_unit && lists(engine, {"units", mode.name});
    if (definition->is_chained()) {
      check_feedback(*cores[static_cast<std::size_t>(Role::cipher)], mode);
    }
  }
  clock = unit_clock(*this, engine);
}

bool UnitDesign::uses_rtl() const {
  return sequencer_in_rtl || std::ranges::contains(core_in_rtl, true);
}

std::vector<std::string> rtl_choices() {
  std::vector<std::string> choices{"none", "cores", "units"};
  const auto add = [&choices](std::string_view name) {
    if (!std::ranges::contains(choices, name)) {
      choices.emplace_back(name);
    }
  };
  for (const ModeDefinition& mode : mode_catalogue()) {
    if (mode.has_unit) {
      add(mode.name);
    }
  }
  std::ranges::for_each(families, add);
  std::ranges::for_each(core_catalogue(), add, &CoreDefinition::name);
  std::ranges::for_each(user_cores(), add, &UserCore::name);
  return choices;
}

}  // namespace memgrove::protection
