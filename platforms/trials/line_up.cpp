#include "platforms/trials/line_up.hpp"

namespace memgrove::platforms {
namespace {

bool names_design(const Assignments& assignments) {
  return std::ranges::any_of(assignments, [](const Assignment& assignment) {
    return assignment.key == "protection.scheme" || assignment.key == "protection.recovery";
  });
}

std::string name_of(const protection::ProtectionSettings& settings) {
  using protection::Recovery;
  std::string name = settings.scheme;
  if (settings.recovery != Recovery::automatic &&
      settings.recovery != protection::find_scheme(name).recovery) {
    name += '+';
    name += protection::recovery_names.at(static_cast<std::size_t>(settings.recovery));
  }
  const bool skips_leaves =
      settings.recovery == Recovery::scue && settings.leaf_check == protection::LeafCheck::use;
  return skips_leaves ? name + " unchecked" : name;
}

}  // namespace

LineUp line_up(const Configuration& configuration, Recoveries recoveries) {
  const PlatformSettings platform = configuration.resolved();
  platform.require_real_engine();
  if (names_design(configuration.platform) || names_design(configuration.changes) ||
      platform.tamper.is_set()) {
    return {{{name_of(platform.protection), platform}}};
  }

  LineUp all;
  const auto add = [&](const auto& change) {
    PlatformSettings settings = configuration.settings();
    change(settings.protection);
    if (settings.protection.scheme != platform.protection.scheme) {
      settings.protection.size = platform.protection.size;
      settings.protection.depth = std::nullopt;
    }
    all.designs.push_back(contender(name_of(settings.protection), settings));
  };
  for (const protection::SchemeDefinition& scheme : protection::scheme_catalogue()) {
    all.own = scheme.name == platform.protection.scheme ? all.designs.size() : all.own;
    add([&](auto& settings) { settings.scheme = scheme.name; });
  }
  if (recoveries == Recoveries::all) {
    using protection::LeafCheck;
    using enum protection::Recovery;
    for (const auto& choice :
         {std::pair{scue, LeafCheck::recovery}, {scue, LeafCheck::use}, {anubis, LeafCheck::use}}) {
      add([&](auto& settings) { std::tie(settings.recovery, settings.leaf_check) = choice; });
    }
  }
  return all;
}

}  // namespace memgrove::platforms
