#include "protection/hardware/datapath.hpp"

#include <algorithm>

#include "protection/failure.hpp"
#include "protection/hardware/planned_sequencer.hpp"
#include "protection/hardware/twin_core.hpp"

namespace memgrove::protection {

UnitParts::UnitParts(const UnitDesign& design)
    : sequencer(std::make_unique<PlannedSequencer>(design.mode)) {
  for (std::size_t role = 0; role < roles; ++role) {
    if (design.cores[role] != nullptr) {
      cores[role] = std::make_unique<TwinCore>(*design.cores[role]);
    }
  }
}

Datapath::Datapath(const UnitDesign& design, UnitParts parts)
    : design_(design), period_(design.time_of(1)), parts_(std::move(parts)) {
  for (std::size_t role = 0; role < roles; ++role) {
    ports_[role].core = parts_.cores[role].get();
  }
}

void Datapath::enqueue(std::shared_ptr<Flight> flight) {
  const auto place = std::ranges::upper_bound(waiting_, flight->start, {}, &Flight::start);
  waiting_.insert(place, std::move(flight));
}

Cycle Datapath::run_until(const Flight& flight, std::optional<Cycle> Flight::* milestone) {
  while (!(flight.*milestone)) {
    if (running_.empty() && now_ >= room_from_) {
      origin_ = std::max(local_time(), waiting_.front()->start);
      origin_cycle_ = now_;
    }
    try {
      step();
    } catch (const std::runtime_error& error) {
      fail(flight, error.what());
    }
    if (!running_.empty() && now_ > quiet_from_ + most_quiet_cycles) {
      const auto owing = std::ranges::find_if(owed_, [](auto count) { return count > 0; });
      fail(flight, fmt::format("{} has not answered for {} cycles",
                               owing != owed_.end() ? design_.cores[owing - owed_.begin()]->name
                                                    : "a core or the unit",
                               most_quiet_cycles));
    }
  }
  return *(flight.*milestone);
}

void Datapath::step() {
  const Time time = local_time();
  if (!waiting_.empty() && now_ >= room_from_ && waiting_.front()->start <= time + period_ / 2) {
    Flight& flight = *running_.emplace_back(std::move(waiting_.front()));
    waiting_.pop_front();
    flight.admitted = now_;
    quiet_from_ = std::max(quiet_from_, now_ + flight.data_delay);
    room_from_ = now_ + flight.occupancy;
    parts_.sequencer->admit(flight);
  }

  parts_.sequencer->step(now_, ports_);
  for (std::size_t role = 0; role < roles; ++role) {
    const auto& [core, offered, taking] = ports_[role];
    if (core == nullptr) {
      continue;
    }
    if (taking && owed_[role] > 0 && core->result() != nullptr) {
      const CoreTiming timing = design_.cores[role]->timing;
      use_[role].free = std::max(now_ + timing.interval, timing.latency) - timing.latency;
      --owed_[role];
    }
    if (offered != nullptr && core->ready(taking)) {
      use_[role].first = use_[role].first.value_or(now_);
      quiet_from_ = std::max(quiet_from_, now_);
      ++owed_[role];
    }
    core->tick(offered, taking);
  }
  if (parts_.clock) {
    parts_.clock(time, period_);
  }
  std::erase_if(running_, [](const auto& flight) { return flight->finished.has_value(); });
  ++now_;
}

void Datapath::fail(const Flight& flight, const std::string& cause) const {
  throw Failure(Failure::Kind::rtl_error, flight.job.address, flight.job.level, flight.start,
                fmt::format("in {}, {}", design_.mode.name, cause));
}

}  // namespace memgrove::protection
