#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "protection/hardware/datapath.hpp"

namespace memgrove::protection {

// Cycles from the start of a job to some point of it, which a late message delays.
struct Span {
  Cycle cycles = 0;
  // By how many cycles the message may be late at no cost.
  Cycle slack = 0;
  Time time = 0;  // Of `cycles`.

  Cycle with(Cycle data_delay) const { return cycles + std::max(data_delay, slack) - slack; }
};

struct JobTiming {
  Span finish;
  Span decrypted;
  // Until another job can start, and run as if it were alone.
  Span occupancy;
  Time slack_time = 0;  // Of `finish`.
};

// Finds what each shape of job takes by running one on an idle unit, and remembers it.
class JobTimer {
 public:
  JobTimer(const UnitDesign& design, UnitParts parts)
      : design_(design), idle_(design, std::move(parts)) {}

  const JobTiming& timing_of(const CipherJob& job, const JobShape& shape) {
    return shape == latest_.first ? latest_.second : look_up(job, shape);
  }

 private:
  struct Run {
    Cycle finish;
    Cycle decrypted;
    Cycle occupancy;
  };
  struct HashShape {
    std::size_t operator()(const JobShape& shape) const;
  };

  const JobTiming& look_up(const CipherJob& job, const JobShape& shape);
  JobTiming measure(const CipherJob& job, const JobShape& shape);
  Run run(const CipherJob& job, const JobShape& shape, Cycle data_delay);

  const UnitDesign& design_;
  Datapath idle_;
  // How soon after its start a job can need each core.
  std::array<std::optional<Cycle>, roles> leads_{};
  boost::unordered_flat_map<JobShape, JobTiming, HashShape> timings_;
  // The entry that was used last, which is usually the next one too.
  std::pair<JobShape, JobTiming> latest_;
};

}  // namespace memgrove::protection
