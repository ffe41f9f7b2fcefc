#include "protection/cipher_units.hpp"

namespace memgrove::protection {

std::uint64_t unit_count(const Design& design, Unit kind) {
  const std::array<std::uint64_t, unit_kinds> counts{design.engine.ae_units,
                                                     *design.engine.mac_units, 1};
  return counts[static_cast<std::size_t>(kind)];
}

CipherUnits::CipherUnits(const Design& design, const Ciphers& ciphers) {
  for (std::size_t kind = 0; kind < unit_kinds; ++kind) {
    if (const auto unit = static_cast<Unit>(kind);
        ciphers.has(unit) && unit_count(design, unit) > 0) {
      pools_[kind] = std::make_unique<UnitPool>(ciphers.mode(unit), design.engine, unit_names[kind],
                                                unit_count(design, unit));
    }
  }
}

CipherUnits::Ends CipherUnits::run(CipherJob& job) const {
  const UnitPool::Started started = start(job);
  if (!started.ticket) {
    return started.ends;
  }
  return {job.hurried ? started.ticket->decrypted() : 0, started.ticket->done()};
}

void CipherUnits::reset_statistics() {
  for (const auto& pool : pools_) {
    if (pool) {
      pool->statistics = {};
    }
  }
}

}  // namespace memgrove::protection
