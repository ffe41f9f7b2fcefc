#pragma once

#include <array>

#include "protection/ciphers.hpp"
#include "protection/hardware/unit_pool.hpp"

namespace memgrove::protection {

// How many units of a kind a design has, if it has that kind.
std::uint64_t unit_count(const Design& design, Unit kind);

// All the engine's cipher units.
class CipherUnits {
 public:
  using Ends = UnitPool::Ends;

  CipherUnits(const Design& design, const Ciphers& ciphers);

  // Without units of their own, nodes take the leaves'.
  UnitPool::Started start(CipherJob& job) const {
    UnitPool* own = pool(job.unit);
    return (own != nullptr ? own : pool(Unit::leaf))->start(job);
  }
  // Starts the job and sees it through, so that in RTL it has its unit to itself.
  Ends run(CipherJob& job) const;
  // The same, and completes the job at once.
  void complete(CipherJob& job) const {
    const Ends ends = run(job);
    job.decrypted.include(ends.decrypted);
    job.done.include(ends.done);
  }

  // Null if the design has no such unit.
  UnitPool* pool(Unit unit) const { return pools_[static_cast<std::size_t>(unit)].get(); }
  std::size_t count(Unit unit) const { return pool(unit) != nullptr ? pool(unit)->count() : 0; }
  UnitStatistics statistics(Unit unit) const {
    return pool(unit) != nullptr ? pool(unit)->statistics : UnitStatistics{};
  }
  void reset_statistics();

 private:
  std::array<std::unique_ptr<UnitPool>, unit_kinds> pools_;
};

}  // namespace memgrove::protection
