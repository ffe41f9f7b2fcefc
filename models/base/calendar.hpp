#pragma once

#include <cstddef>
#include <vector>

#include "base/units.hpp"

namespace memgrove {

// When one resource, such as a bank or a cipher pipeline, is busy. A loosely timed model does not
// book in time order: a write-back is booked for later, and then a read arrives for now. So the
// calendar keeps the gaps between bookings, and a booking takes the first gap that fits.
class Calendar {
 public:
  // The first start, not before `at`, of `length` free time.
  Time earliest(Time at, Time length) const { return first_gap(at, length).start; }

  // Books that time and returns its start.
  Time book(Time at, Time length);

 private:
  struct Busy {
    Time start;
    Time end;
  };
  struct Gap {
    Time start;
    std::size_t next;  // The booking that follows it.
  };

  // Older gaps than this are closed. It is well above what the deepest queues leave open.
  static constexpr std::size_t remembered = 1024;

  Gap first_gap(Time at, Time length) const;

  std::vector<Busy> busy_;
  // Where a search starts, since a gap is usually asked for and then booked.
  mutable std::size_t last_found_ = 0;
};

}  // namespace memgrove
