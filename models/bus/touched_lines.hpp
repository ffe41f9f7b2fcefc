#pragma once

#include <optional>
#include <vector>

#include "bus/extension.hpp"

namespace memgrove::bus {

// Carried by a debug TLM_IGNORE_COMMAND. A target that knows lists the lines that may differ from
// the initial image, so that a simulated recovery need not visit terabytes. Any other leaves it.
struct TouchedLines : Extension<TouchedLines> {
  std::optional<std::vector<Address>> lines;
};

}  // namespace memgrove::bus
