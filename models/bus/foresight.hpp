#pragma once

#include <span>

#include "bus/extension.hpp"

namespace memgrove::bus {

// Carried by a debug TLM_IGNORE_COMMAND: lines that may soon be accessed. It changes nothing in the
// model. A target can have the host fetch them all at once, where one by one each would be a miss.
struct Foresight : Extension<Foresight> {
  // Those that come `later` leave time for just the first of two dependent fetches.
  enum class When { next, later };

  std::span<const Address> addresses;
  When when = When::next;
};

}  // namespace memgrove::bus
