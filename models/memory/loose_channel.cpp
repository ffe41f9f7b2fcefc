#include "memory/loose_channel.hpp"

#include "bus/timer.hpp"

namespace memgrove::memory {
namespace {

// Older gaps in a bank are closed. It is well above what the deepest queues leave open.
constexpr std::size_t remembered_visits = 128;

Time bus_period(const DeviceTiming& timing) {
  return timing.between_columns.read.read.same_rank;
}

std::uint64_t slots_between(const Spacing& spacing, Time period) {
  return std::max<Time>((spacing.same_rank + period / 2) / period, 1) - 1;
}

}  // namespace

LooseChannel::LooseChannel(const MemorySettings& settings, const DeviceTiming& timing,
                           MemoryStatistics& statistics)
    : timing_(timing),
      statistics_(statistics),
      banks_(settings.ranks * settings.bank_groups * settings.banks, Visits(1)),
      activates_(settings.ranks,
                 SlotCalendar(std::max(timing.faw / 4, timing.between_activates.same_rank))),
      bus_{SlotCalendar(bus_period(timing)), SlotCalendar(bus_period(timing))},
      closing_(timing.closing_after(0)) {
  for (const bool is_write : {false, true}) {
    const Time in_group = timing.between_columns[is_write][is_write].same_group;
    groups_[is_write].assign(settings.ranks * settings.bank_groups,
                             SlotCalendar(in_group > bus_period(timing) ? in_group : 0));
    turning_slots_[is_write] =
        slots_between(timing.between_columns[is_write][!is_write], bus_period(timing));
  }
}

// The last visit that starts by `at`. It also forgets the oldest ones.
inline LooseChannel::Visit* LooseChannel::visit_at(Visits& visits, Time at) {
  if (visits.size() == 2 * remembered_visits) {
    visits.erase(visits.begin(), visits.begin() + remembered_visits);
    visits.front().start = 0;
  }
  Visit* visit = &visits.back();
  while (visit->start > at) {
    --visit;
  }
  return visit;
}

[[gnu::flatten]] LooseChannel::Booking LooseChannel::book(const Location& where, bool is_write,
                                                          Time at) {
  statistics_.count_device_access(is_write);
  Visits& visits = banks_[where.bank];
  Visit* visit = visit_at(visits, at);
  Visit* const last = &visits.back();
  const Time shortest = timing_.activate_to_precharge[is_write];
  // Under load a bank has many gaps that no activate can reach, and this rules them out quickly.
  const Time soonest_end = visit == last ? 0 : activates_[where.rank].first_free(at) + timing_.ras;

  for (const Time asked = at;; ++visit) {
    // What was booked earlier but arrives later must give way.
    const bool is_last = visit == last || visit[1].asked > asked;
    const Time limit = is_last ? bus::never : visit[1].start;
    if (visit->row == where.row && at < visit->closing) {
      const Column column = find_column(where, is_write, std::max(at, visit->ready));
      // A row hit overtakes conflicts of its own direction only.
      const bool may_overtake = is_last || visit[1].for_write == is_write;
      if (column.closable > visit->closing) {
        at = may_overtake ? visit->closing : at;
      } else if (may_overtake || column.closable <= limit) {
        take_column(where, is_write, true, column);
        visit->end = std::max(visit->end, column.closable);
        delay_later_visits(visit, last);
        return {column.at, column.at};
      }
    }

    const Time free = std::max(at, visit->end);
    if (std::max(free + shortest, soonest_end) > limit) {
      continue;
    }
    const Time precharge = free < visit->closing ? timing_.rp : 0;
    const auto [activate, column] = find_activate(where, is_write, free + precharge);
    const Time closable = std::max(activate.at + timing_.ras, column.closable);
    if (closable <= limit) {
      activates_[where.rank].take(activate.slot);
      take_column(where, is_write, false, column);
      const bool stays_open = timing_.keeps_rows_open;
      const auto added = visits.insert(
          visits.begin() + (visit + 1 - visits.data()),
          {where.row, activate.at - precharge, column.at, closable + (stays_open ? 0 : timing_.rp),
           stays_open ? closing_ : 0, is_write, asked});
      delay_later_visits(&*added, &visits.back());
      return {activate.at, column.at};
    }
  }
}

// Also leaves `closing_` at the end of the refresh interval that holds the result.
inline std::pair<SlotCalendar::Opening, LooseChannel::Column> LooseChannel::find_activate(
    const Location& where, bool is_write, Time at) {
  for (;; at = closing_) {
    const SlotCalendar::Opening activate =
        activates_[where.rank].find(clear_of_refresh(at, is_write));
    const Column column =
        find_column(where, is_write, activate.at + timing_.activate_to_column[is_write]);
    if (std::max(activate.at + timing_.ras, column.closable) <= closing_) {
      return {activate, column};
    }
  }
}

inline LooseChannel::Column LooseChannel::find_column(const Location& where, bool is_write,
                                                      Time at) {
  const SlotCalendar& group = groups_[is_write][where.group];
  SlotCalendar::Opening in_group = group.find(at);
  SlotCalendar::Opening on_bus = bus_[is_write].find(in_group.at);
  while (on_bus.at != in_group.at) {
    in_group = group.find(on_bus.at);
    on_bus = bus_[is_write].find(in_group.at);
  }
  return {on_bus.at, on_bus.at + timing_.column_to_precharge[is_write], in_group.slot, on_bus.slot};
}

// The scheduler would move a read to make way for a batch of writes. That costs nothing while
// activates set the pace, so only a read that hits its row keeps writes at a distance.
inline void LooseChannel::take_column(const Location& where, bool is_write, bool row_hit,
                                      const Column& column) {
  groups_[is_write][where.group].take(column.group_slot);
  bus_[is_write].take(column.bus_slot);
  if (is_write || row_hit) {
    bus_[!is_write].take(column.bus_slot - std::min(column.bus_slot, turning_slots_[!is_write]),
                         column.bus_slot + turning_slots_[is_write]);
  } else {
    bus_.write.take(column.bus_slot);
  }
  if (timing_.is_dram) {
    statistics_.count_row(row_hit);
  }
}

inline Time LooseChannel::clear_of_refresh(Time activate, bool is_write) {
  const Time closable = activate + timing_.activate_to_precharge[is_write];
  if (closable > closing_ || closable <= previous_closing_) {
    closing_ = timing_.closing_after(closable - 1);
    const bool is_first = closing_ == timing_.closing_after(0);
    previous_closing_ = is_first ? 0 : closing_ - timing_.refi;
    reopening_ = is_first ? 0 : timing_.reopening(previous_closing_);
  }
  return std::max(activate, reopening_);
}

// Those visits have been answered already, but whatever follows them still waits its due.
inline void LooseChannel::delay_later_visits(Visit* visit, const Visit* last) {
  for (; visit != last && visit[1].start < visit->end; ++visit) {
    Visit& later = visit[1];
    const Time delay = visit->end - later.start;
    later.start += delay;
    later.ready += delay;
    later.end += delay;
  }
}

}  // namespace memgrove::memory
