#include "base/calendar.hpp"

#include <algorithm>

namespace memgrove {

Calendar::Gap Calendar::first_gap(Time at, Time length) const {
  if (length == 0) {
    return {at, busy_.size()};
  }
  std::size_t next = std::min(last_found_, busy_.size());
  while (next < busy_.size() && busy_[next].end <= at) {
    ++next;
  }
  while (next > 0 && busy_[next - 1].end > at) {
    --next;
  }
  last_found_ = next;
  for (; next < busy_.size() && busy_[next].start < at + length; ++next) {
    at = busy_[next].end;
  }
  return {at, next};
}

Time Calendar::book(Time at, Time length) {
  if (length == 0) {
    return at;
  }
  const auto [start, index] = first_gap(at, length);
  const Time end = start + length;
  const auto next = busy_.begin() + static_cast<std::ptrdiff_t>(index);
  const bool joins_previous = index > 0 && next[-1].end == start;
  const bool joins_next = next != busy_.end() && next->start == end;
  if (joins_previous && joins_next) {
    next[-1].end = next->end;
    busy_.erase(next);
  } else if (joins_previous) {
    next[-1].end = end;
  } else if (joins_next) {
    next->start = start;
  } else {
    busy_.insert(next, {start, end});
  }
  if (busy_.size() == 2 * remembered) {
    busy_.erase(busy_.begin(), busy_.begin() + remembered);
    busy_.front().start = 0;
  }
  return start;
}

}  // namespace memgrove
