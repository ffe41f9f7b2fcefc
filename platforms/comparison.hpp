#pragma once

#include <optional>

#include "platforms/configuration.hpp"

namespace memgrove::platforms {

struct Contender {
  std::string name;
  // Resolved. Empty if the user's settings make no sense for this design.
  std::optional<PlatformSettings> settings{};
  std::string refusal{};
};

// Resolves the settings, or notes why it cannot.
Contender contender(std::string name, PlatformSettings settings);

// The designs that `compare` runs, with unprotected memory first. All have the same protected size,
// leaf size, memory and cache bytes. The platform's arity and tag width hold for the designs with
// its kind of tree, and the user's changes hold for all. Throws InputError.
std::vector<Contender> contenders(const Configuration& configuration);

}  // namespace memgrove::platforms
