#pragma once

#include <vector>

#include "memory/address_map.hpp"
#include "memory/device_timing.hpp"
#include "memory/slot_calendar.hpp"
#include "memory/statistics.hpp"

namespace memgrove::memory {

// The banks and the bus of a loosely timed channel. Accesses are booked in any order of time. Each
// takes the first gap that fits, or joins an earlier access to its row.
class LooseChannel {
 public:
  struct Booking {
    Time started;  // Its activate, or its column command if it needs none.
    Time column;
  };

  struct FirstCommand {
    Time at;
    bool is_precharge;
  };

  LooseChannel(const MemorySettings& settings, const DeviceTiming& timing,
               MemoryStatistics& statistics);

  Booking book(const Location& where, bool is_write, Time at);

  // The first command of a write, behind all that its bank has booked and a read at `last_read`.
  FirstCommand first_command(const Location& where, Time arrived, Time last_read) const {
    const Visit& last = banks_[where.bank].back();
    if (last.row == where.row && arrived < last.closing) {
      const Time turned = last_read + timing_.between_columns.read.write.same_rank;
      return {std::max({arrived, last.ready, turned}), false};
    }
    const Time free = std::max({arrived, last.end, last_read});
    return {free, free < last.closing};
  }

  // Closes the row that was booked last.
  void precharge(const Location& where, Time at) {
    Visit& last = banks_[where.bank].back();
    last.end = at + timing_.rp;
    last.closing = 0;
  }

 private:
  // The time that a bank spends on one row.
  struct Visit {
    std::uint64_t row;
    Time start;
    Time ready;    // For column commands.
    Time end;      // The next visit may start.
    Time closing;  // A refresh closes the row, if it was kept open. Otherwise zero.
    bool for_write;
    Time asked;  // When its first access arrived.
  };
  using Visits = std::vector<Visit>;

  struct Column {
    Time at;
    Time closable;
    std::uint64_t group_slot;
    std::uint64_t bus_slot;
  };

  static Visit* visit_at(Visits& visits, Time at);
  std::pair<SlotCalendar::Opening, Column> find_activate(const Location& where, bool is_write,
                                                         Time at);
  Column find_column(const Location& where, bool is_write, Time at);
  void take_column(const Location& where, bool is_write, bool row_hit, const Column& column);
  Time clear_of_refresh(Time activate, bool is_write);
  static void delay_later_visits(Visit* visit, const Visit* last);

  const DeviceTiming& timing_;
  MemoryStatistics& statistics_;
  std::vector<Visits> banks_;                      // In order of time, and never empty.
  std::vector<SlotCalendar> activates_;            // By rank.
  ByDirection<std::vector<SlotCalendar>> groups_;  // Column commands, by bank group.
  ByDirection<SlotCalendar> bus_;
  // The bus slots after a column command that the other direction cannot use.
  ByDirection<std::uint64_t> turning_slots_;
  // The refresh interval that was used last.
  Time previous_closing_ = 0;
  Time reopening_ = 0;
  Time closing_;
};

}  // namespace memgrove::memory
