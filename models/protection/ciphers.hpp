#pragma once

#include <array>

#include "protection/design.hpp"

namespace memgrove::protection {

// The keyed modes of a design.
class Ciphers {
 public:
  explicit Ciphers(const Design& design);

  bool has(Unit unit) const { return modes_[static_cast<std::size_t>(unit)] != nullptr; }
  const Mode& mode(Unit unit) const { return *modes_[static_cast<std::size_t>(unit)]; }
  void execute(CipherJob& job) const { mode(job.unit).execute(job); }

  std::uint64_t key_bits() const { return keys_.bits(); }

 private:
  KeyStore keys_;
  std::array<std::unique_ptr<Mode>, unit_kinds> modes_;
};

}  // namespace memgrove::protection
