#pragma once

#include "platforms/comparison.hpp"

namespace memgrove::platforms {

struct LineUp {
  std::vector<Contender> designs;
  // Which of them is the platform's.
  std::size_t own = 0;
};

enum class Recoveries { own, all };

// The rows of a matrix of `attack` or `crash`. If the user has named a scheme or a recovery, or has
// scripted an attack, that design is alone. Otherwise every scheme is there at the platform's size
// and, if asked, the platform's scheme with each recovery. Throws InputError.
LineUp line_up(const Configuration& configuration, Recoveries recoveries);

}  // namespace memgrove::platforms
