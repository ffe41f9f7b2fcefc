#pragma once

#include <limits>
#include <vector>

#include "base/calendar.hpp"
#include "protection/hardware/rtl_unit.hpp"

namespace memgrove::protection {

struct UnitStatistics {
  std::uint64_t jobs = 0;
  Time busy = 0;  // Summed over the units of one kind.
  // All of that time lies between these.
  Time first_start = std::numeric_limits<Time>::max();
  Time last_end = 0;
};

// The units of one kind, and their dispatcher. A job starts just in time for its message, on
// whichever unit can first run it as if it were alone.
class UnitPool {
 public:
  struct Ends {
    Time decrypted;
    Time done;
  };
  struct Started {
    Ends ends;
    // For a job in RTL, whose results are yet to come and whose `ends` are only expected.
    std::unique_ptr<RtlUnit::Ticket> ticket;
  };

  UnitPool(const Mode& mode, const EngineSettings& engine, std::string_view name,
           std::size_t count);
  UnitPool(const UnitPool&) = delete;
  UnitPool& operator=(const UnitPool&) = delete;

  Started start(CipherJob& job);

  std::size_t count() const { return calendars_.size(); }

  const UnitDesign design;
  UnitStatistics statistics;
  // Empty unless the design uses RTL.
  std::vector<std::unique_ptr<RtlUnit>> in_rtl;

 private:
  std::size_t choose(unsigned preferred, Time ready, Time length) const;

  JobTimer timer_;
  std::vector<Calendar> calendars_;
};

}  // namespace memgrove::protection
