#pragma once

#include <array>
#include <bit>
#include <utility>

#include "base/units.hpp"

namespace memgrove::memory {

// A resource that serves one user in each `period`, booked in any order of time. Time is cut into
// slots, and a user whose slot is taken waits whole periods for a free one. So a lone user never
// waits, the peak rate is exact, and the wait behind one other user is right on average.
class SlotCalendar {
 public:
  struct Opening {
    Time at;
    std::uint64_t slot;
  };

  // With a period of zero, nobody waits.
  explicit SlotCalendar(Time period)
      : period_(period), reciprocal_(period == 0 ? 0 : ~std::uint64_t{0} / period) {}

  Opening find(Time at) const {
    const auto own = static_cast<std::uint64_t>(static_cast<__uint128_t>(at) * reciprocal_ >> 64);
    std::uint64_t slot = own;
    std::uint64_t free = free_in(own / page_slots) >> own % page_slots;
    while (free == 0 && period_ != 0) {
      slot = (slot | (page_slots - 1)) + 1;
      free = free_in(slot / page_slots);
    }
    slot += std::countr_zero(free | all << (page_slots - 1));
    return {at + (slot - own) * period_, slot};
  }

  // No user that asks at `at` or later is served before this.
  Time first_free(Time at) const { return find(at).slot * period_; }

  void take(std::uint64_t slot) {
    taken(slot / page_slots) |= std::uint64_t{1} << slot % page_slots;
  }

  void take(std::uint64_t first, std::uint64_t last) {
    std::uint64_t slots = all << first % page_slots;
    for (std::uint64_t page = first / page_slots; page < last / page_slots; ++page) {
      taken(page) |= std::exchange(slots, all);
    }
    taken(last / page_slots) |= slots & all >> (page_slots - 1 - last % page_slots);
  }

 private:
  static constexpr std::uint64_t page_slots = 64;
  static constexpr std::uint64_t all = ~std::uint64_t{0};

  struct Page {
    std::uint64_t number = 0;
    std::uint64_t taken = 0;
  };

  std::uint64_t free_in(std::uint64_t number) const {
    const Page& page = pages_[number % pages_.size()];
    return page.number == number ? ~page.taken : all;
  }

  std::uint64_t& taken(std::uint64_t number) {
    Page& page = pages_[number % pages_.size()];
    if (page.number != number) {
      page = {number, 0};
    }
    return page.taken;
  }

  Time period_;
  std::uint64_t reciprocal_;
  // Bookings that lie further apart than this, far more than any queue holds, forget each other.
  std::array<Page, 256> pages_{};
};

}  // namespace memgrove::memory
