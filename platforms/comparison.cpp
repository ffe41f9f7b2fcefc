#include "platforms/comparison.hpp"

#include <array>

#include "base/errors.hpp"

namespace memgrove::platforms {
namespace {

using protection::Counters;

struct Entry {
  const char* name;
  const char* scheme;
  Counters counters = Counters::automatic;
  std::uint64_t order = 1;
};

constexpr std::array entries{
    Entry{"unprotected", "none"},
    Entry{"SIT", "sit", Counters::plain},
    Entry{"SIT split", "sit", Counters::split},
    Entry{"ELM", "elm2", Counters::plain},
    Entry{"ELM split", "elm2", Counters::split},
    Entry{"Crystalor", "crystalor"},
    Entry{"MEAS-v1", "meas-v1"},
    Entry{"MEAS-v1 d=2", "meas-v1", Counters::automatic, 2},
    Entry{"MEAS-v2", "meas-v2"},
    Entry{"MEAS-v2 d=2", "meas-v2", Counters::automatic, 2},
};

bool is_one_of(const Assignment& assignment, std::initializer_list<std::string_view> keys) {
  return std::ranges::contains(keys, assignment.key);
}

}  // namespace

Contender contender(std::string name, PlatformSettings settings) {
  try {
    settings.resolve();
    return {std::move(name), std::move(settings)};
  } catch (const InputError& error) {
    return {std::move(name), std::nullopt, error.what()};
  }
}

std::vector<Contender> contenders(const Configuration& configuration) {
  for (const Assignment& change : configuration.changes) {
    if (is_one_of(change, {"protection.scheme", "protection.counters", "protection.recovery",
                           "protection.order"})) {
      throw InputError("--set: compare chooses {} for each design; use run for one design",
                       change.key);
    }
  }
  if (const protection::ProtectionSettings given = configuration.settings().protection;
      given.size && given.depth) {
    throw InputError(
        "protection.depth: compare needs one size for all, and so a depth for each design; give "
        "the size or the depth, not both");
  }
  const PlatformSettings platform = configuration.resolved();
  const protection::Tree platform_tree = protection::find_scheme(platform.protection.scheme).tree;

  std::vector<Contender> all;
  for (const Entry& entry : entries) {
    Configuration own = configuration;
    if (platform_tree != protection::Tree::none &&
        protection::find_scheme(entry.scheme).tree != platform_tree) {
      std::erase_if(own.platform, [](const Assignment& assignment) {
        return is_one_of(assignment, {"protection.arity", "protection.tag_bits"});
      });
    }
    PlatformSettings settings = own.settings();
    settings.protection.scheme = entry.scheme;
    settings.protection.counters = entry.counters;
    settings.protection.recovery = protection::Recovery::automatic;
    settings.protection.order = {entry.order};
    settings.protection.size = platform.protection.size;
    settings.protection.depth = std::nullopt;
    all.push_back(contender(entry.name, settings));
  }
  return all;
}

}  // namespace memgrove::platforms
