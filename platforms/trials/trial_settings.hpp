#pragma once

#include "base/parameters.hpp"
#include "base/units.hpp"

namespace memgrove::platforms {

struct AttackSettings {
  std::uint64_t trials = 1000;

  void declare(Parameters& parameters) {
    parameters.declare("attack.trials", trials, Range::count(1, 100'000'000, "trials"),
                       "Trials of each kind of attack.");
  }
};

struct CrashSettings {
  enum class Cuts { random, every };

  Cuts cuts = Cuts::random;
  std::uint64_t trials = 1000;
  std::optional<std::uint64_t> requests{};
  std::uint64_t repeats = 10;
  std::uint64_t prefill = 0;
  std::uint64_t attacks = 100;

  void declare(Parameters& parameters) {
    parameters.declare("crash.cuts", cuts, {"random", "every"},
                       "Cut the power at random instants, or once at each event of one short run.");
    parameters.declare("crash.trials", trials, Range::count(1, 100'000'000, "cuts"),
                       "Cuts at random instants.");
    parameters.declare("crash.requests", requests, Range::count(1, 1'000'000, "requests"),
                       "Length of the run that each cut falls in. Auto is 200, or 40 for a cut at "
                       "every event.");
    parameters.declare("crash.repeats", repeats, Range::count(1, 1'000'000, "cuts"),
                       "Random cuts that one machine goes through before a new one takes over.");
    parameters.declare("crash.prefill", prefill, Range::size(0, 64 * mib).multiples_of(line_bytes),
                       "Memory from address 0 that each new machine writes first.");
    parameters.declare("crash.attacks", attacks, Range::count(0, 100'000'000, "trials"),
                       "Trials of each kind of replay while the power is off.");
  }
  void resolve() { requests = requests.value_or(cuts == Cuts::every ? 40 : 200); }
};

}  // namespace memgrove::platforms
