#include "protection/cipher_units.hpp"

#include <limits>

namespace memgrove::protection {

CipherUnits::CipherUnits(const Design& design, const Ciphers& ciphers)
    : ciphers_(ciphers),
      cores_{.ascon_rounds = design.engine.ascon_rounds},
      clock_(design.engine.clock) {
  pools_[static_cast<std::size_t>(Unit::leaf)].units.resize(design.engine.ae_units);
  pools_[static_cast<std::size_t>(Unit::node)].units.resize(*design.engine.mac_units);
  pools_[static_cast<std::size_t>(Unit::recovery)].units.resize(
      design.settings.recovery == Recovery::crystalor ? 1 : 0);
}

std::size_t CipherUnits::HashShape::operator()(const JobShape& shape) const {
  return static_cast<std::size_t>(shape.operation) ^ std::size_t{shape.blocks} << 2 ^
         std::size_t{shape.changed} << 16 ^ std::size_t{shape.first_changed} << 32 ^
         std::size_t{shape.leading} << 48;
}

const CipherUnits::Timing& CipherUnits::timing_of(Pool& pool, const Mode& mode,
                                                  const JobShape& shape) const {
  if (shape == pool.latest.first) {
    return pool.latest.second;
  }
  const auto [found, added] = pool.timings.try_emplace(shape);
  if (added) {
    // A schedule is made of sums and maxima, so two runs tell it for any arrival of the data.
    const Schedule prompt = mode.schedule(shape, cores_, 0);
    const Schedule late = mode.schedule(shape, cores_, prompt.finish);
    const auto time = [&](Cycle cycles) { return cycles_to_time(cycles, clock_); };
    found->second = {{time(prompt.finish), time(late.finish - prompt.finish)},
                     {time(prompt.plain), time(late.plain - std::min(late.plain, prompt.finish))},
                     time(prompt.busy)};
  }
  pool.latest = *found;
  return pool.latest.second;
}

CipherUnits::Ends CipherUnits::run(CipherJob& job) {
  Pool& pool = pools_[static_cast<std::size_t>(job.unit)];
  const Mode& mode = ciphers_.mode(job.unit);
  const Timing& timing = timing_of(pool, mode, mode.shape(job));
  mode.execute(job);

  Time ready = timing.tag.latest_start(job.data_at);
  if (job.hurried) {
    ready = std::min(ready, timing.plain.latest_start(job.data_at));
  }
  ready = std::max(ready, job.nonce_at);
  Calendar* chosen = &pool.units.front();
  if (pool.units.size() > 1) {
    Time start = std::numeric_limits<Time>::max();
    for (std::size_t tried = 0; tried < pool.units.size() && start > ready; ++tried) {
      Calendar& unit = pool.units[(job.level + tried) % pool.units.size()];
      if (const Time free = unit.earliest(ready, timing.occupancy); free < start) {
        start = free;
        chosen = &unit;
      }
    }
  }
  const Time start = chosen->book(ready, timing.occupancy);
  UnitStatistics& used = pool.statistics;
  used = {used.jobs + 1, used.busy + timing.occupancy, std::min(used.first_start, start),
          std::max(used.last_end, start + timing.occupancy)};
  return {timing.plain.end(start, job.data_at), timing.tag.end(start, job.data_at)};
}

}  // namespace memgrove::protection
