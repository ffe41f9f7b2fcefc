#pragma once

#include <optional>
#include <vector>

#include "base/random.hpp"
#include "platforms/platform.hpp"
#include "probes/request.hpp"

namespace memgrove::platforms {

using Requests = std::vector<probes::Request>;

// The requests at the engine's input from which trials take their runs. It is never empty.
struct Workload {
  static constexpr std::size_t most_requests = 1 << 20;

  // A walk over lines, half of it writes. Most steps are short, and the rest are of any length, so
  // that requests share leaves, groups and nodes at every level.
  static Workload walk(std::uint64_t memory_bytes, std::uint64_t seed);
  // The measured part of a source, on unprotected memory. It runs in a child process, so that this
  // one can still elaborate. Throws InputError.
  static Workload record(PlatformSettings settings, const Source& source,
                         Surroundings surroundings);

  // It starts again after its last request.
  Requests part(std::size_t first, std::size_t count) const;
  Requests any_part(Random& random, std::size_t count) const {
    return part(random.below(requests.size()), count);
  }

  Requests requests;
  std::optional<Source> source{};
};

}  // namespace memgrove::platforms
