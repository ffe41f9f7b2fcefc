#include "protection/hardware/unit_pool.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace memgrove::protection {
namespace {

UnitParts parts_of(const UnitDesign& design, const EngineSettings& engine,
                   const std::string& instance) {
  if (!design.uses_rtl()) {
    return UnitParts(design);
  }
  if (!engine.rtl_provider) {
    throw std::logic_error("engine.rtl is set, but the engine was given no RtlProvider");
  }
  return engine.rtl_provider->build(design, instance);
}

}  // namespace

UnitPool::UnitPool(const Mode& mode, const EngineSettings& engine, std::string_view name,
                   std::size_t count)
    : design(mode, engine), timer_(design, parts_of(design, engine, "")), calendars_(count) {
  for (std::size_t unit = 0; unit < count && design.uses_rtl(); ++unit) {
    in_rtl.push_back(std::make_unique<RtlUnit>(
        design, parts_of(design, engine, fmt::format("{}{}", name, unit)), engine.lockstep));
  }
}

UnitPool::Started UnitPool::start(CipherJob& job) {
  const JobShape shape = design.mode.shape(job);
  const JobTiming& timing = timer_.timing_of(job, shape);

  // Starting any sooner would not help.
  const bool starts_for_plaintext = job.hurried && timing.decrypted.slack > timing.finish.slack;
  const Cycle slack = starts_for_plaintext ? timing.decrypted.slack : timing.finish.slack;
  const Time lead = starts_for_plaintext ? design.time_of(slack) : timing.slack_time;
  const Time ready = std::max(job.nonce_at, std::max(job.data_at, lead) - lead);
  const auto data_delay = [&](Time start) -> Cycle {
    if (start >= job.data_at) {
      return 0;
    }
    return job.data_at - start >= lead ? slack : divide_up((job.data_at - start) * slack, lead);
  };
  const auto time = [&](const Span& span, Time start) {
    return span.slack >= slack ? span.time : design.time_of(span.with(data_delay(start)));
  };

  const Time longest = time(timing.occupancy, ready);
  const std::size_t unit = choose(job.level, ready, longest);
  Calendar& calendar = calendars_[unit];
  // A job that has to wait finds its message there, and may then need its unit for less.
  const Time earliest = longest > timing.occupancy.time ? calendar.earliest(ready, longest) : ready;
  const Time occupancy = earliest == ready ? longest : time(timing.occupancy, earliest);
  const Time start = calendar.book(earliest, occupancy);
  statistics = {statistics.jobs + 1, statistics.busy + occupancy,
                std::min(statistics.first_start, start),
                std::max(statistics.last_end, start + occupancy)};

  const Ends ends{job.hurried ? start + time(timing.decrypted, start) : 0,
                  start + time(timing.finish, start)};
  if (in_rtl.empty()) {
    design.mode.execute(job);
    return {ends, nullptr};
  }
  const Cycle delay = data_delay(start);
  return {ends, in_rtl[unit]->dispatch(job, shape, start, delay, timing.occupancy.with(delay))};
}

std::size_t UnitPool::choose(unsigned preferred, Time ready, Time length) const {
  std::size_t chosen = 0;
  Time start = std::numeric_limits<Time>::max();
  for (std::size_t tried = 0; tried < count() && count() > 1 && start > ready; ++tried) {
    const std::size_t unit = (preferred + tried) % count();
    if (const Time free = calendars_[unit].earliest(ready, length); free < start) {
      start = free;
      chosen = unit;
    }
  }
  return chosen;
}

}  // namespace memgrove::protection
