#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <limits>
#include <vector>

#include "base/calendar.hpp"
#include "protection/ciphers.hpp"

namespace memgrove::protection {

struct UnitStatistics {
  std::uint64_t jobs = 0;
  Time busy = 0;  // Summed over the units of one kind.
  // All of that time lies between these.
  Time first_start = std::numeric_limits<Time>::max();
  Time last_end = 0;
};

// The engine's pipelined units. A job gets its result from the mode and its end from the mode's
// schedule, on whichever unit of its kind is free first.
class CipherUnits {
 public:
  CipherUnits(const Design& design, const Ciphers& ciphers);

  struct Ends {
    Time decrypted;
    Time done;
  };

  Ends run(CipherJob& job);
  // The same, and completes the job at once.
  void complete(CipherJob& job) {
    const Ends ends = run(job);
    job.decrypted.include(ends.decrypted);
    job.done.include(ends.done);
  }

  std::size_t count(Unit unit) const { return pools_[static_cast<std::size_t>(unit)].units.size(); }
  const UnitStatistics& statistics(Unit unit) const {
    return pools_[static_cast<std::size_t>(unit)].statistics;
  }

  void reset_statistics() {
    for (Pool& pool : pools_) {
      pool.statistics = {};
    }
  }

 private:
  // How long a result takes, from the start of the job and from the arrival of its data.
  struct Latency {
    Time from_start;
    Time from_data;

    Time end(Time start, Time data_at) const {
      return std::max(start + from_start, data_at + from_data);
    }
    // Starting any sooner would not help.
    Time latest_start(Time data_at) const {
      return std::max(data_at + from_data, from_start) - from_start;
    }
  };
  struct Timing {
    Latency tag;
    Latency plain;
    Time occupancy;
  };
  struct HashShape {
    std::size_t operator()(const JobShape& shape) const;
  };
  struct Pool {
    std::vector<Calendar> units;
    boost::unordered_flat_map<JobShape, Timing, HashShape> timings;
    // The entry of `timings` that was used last, which is usually the next one too.
    std::pair<JobShape, Timing> latest;
    UnitStatistics statistics;
  };

  const Timing& timing_of(Pool& pool, const Mode& mode, const JobShape& shape) const;

  const Ciphers& ciphers_;
  Cores cores_;
  std::uint64_t clock_;
  std::array<Pool, unit_kinds> pools_;
};

}  // namespace memgrove::protection
