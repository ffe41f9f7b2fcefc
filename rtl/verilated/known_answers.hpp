#pragma once

#include <vector>

#include "protection/hardware/core.hpp"

namespace memgrove::rtl {

struct KnownAnswer {
  protection::CoreInput input;
  protection::CoreData output;
};

// Answers that do not come from memgrove's own ciphers.
std::vector<KnownAnswer> known_answers(protection::CoreKind kind);

}  // namespace memgrove::rtl
