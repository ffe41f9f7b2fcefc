// Fills in the settings that are left automatic, and refuses those that make no sense together.
#pragma once

#include "protection/catalogue.hpp"
#include "protection/settings.hpp"

namespace memgrove::protection {

// Both throw InputError with the key and the reason. The second takes the result of the first.
ProtectionSettings resolved(ProtectionSettings settings, const SchemeDefinition& scheme);
EngineSettings resolved(EngineSettings engine, const SchemeDefinition& scheme,
                        const ProtectionSettings& settings);

// Of the nodes that lie `height` levels above the lowest.
std::uint64_t arity_at(const ProtectionSettings& settings, Tree tree, unsigned height);

}  // namespace memgrove::protection
