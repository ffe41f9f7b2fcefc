#pragma once

#include <cstdint>

#include "protection/hardware/core_catalogue.hpp"

namespace memgrove::rtl {

// Random inputs with random gaps between them, and what to add to that.
struct Exercise {
  std::uint64_t jobs = 300;
  bool stalls = false;  // Holds results back.
  bool noise = false;   // Changes the inputs in every cycle that does not take them.
  bool resets = false;  // Resets the core while it works.
  bool twin = false;    // Requires the handshakes of a TwinCore, cycle for cycle.
};

// Throws InputError at the first wrong result or breach of the core contract.
void exercise(const protection::CoreDefinition& core, const Exercise& plan, std::uint64_t seed);

// Throws InputError, with the values on the ports, unless `result` is `expected`.
void require_result(protection::CoreKind kind, const protection::CoreInput& input,
                    const protection::CoreData& expected, const protection::CoreData& result);

}  // namespace memgrove::rtl
