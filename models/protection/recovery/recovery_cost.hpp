#pragma once

#include <array>

#include "protection/cipher_job.hpp"
#include "protection/design.hpp"

namespace memgrove::protection {

// What a recovery asks of memory and of the cipher units.
struct RecoveryWork {
  std::uint64_t lines_read = 0;
  std::uint64_t lines_written = 0;
  // By Unit.
  std::array<std::uint64_t, unit_kinds> jobs{};

  RecoveryWork& operator+=(const RecoveryWork& other);
  // What is left after `done`.
  RecoveryWork without(const RecoveryWork& done) const;
  RecoveryWork divided_by(std::uint64_t count) const;
};

// In closed form, a recovery that finds the log free and, for Anubis, the table full.
class RecoveryCost {
 public:
  // In picoseconds: from one line of a stream to the next, and until a lone access is answered.
  struct Memory {
    double read_interval = 0;
    double write_interval = 0;
    double read_latency = 0;
    double write_latency = 0;
  };

  explicit RecoveryCost(const Design& design);

  const RecoveryWork& whole() const { return whole_; }
  // The 16-byte blocks of the jobs' messages and nonces, each an AES call in ELM.
  std::uint64_t cipher_blocks(const RecoveryWork& work) const;
  // Most writes are of one node's tag after another. Where `banks` take turns line by line, those
  // reach only so many.
  std::uint64_t banks_written(std::uint64_t banks) const;
  // In picoseconds, which can outgrow a Time. The slowest resource sets the pace of the reading,
  // and then of the writing.
  double time(const RecoveryWork& work, const Memory& memory) const;

 private:
  RecoveryWork whole_;
  std::uint64_t node_lines_ = 1;
  std::uint64_t tag_lines_ = 1;
  // How many times the engine waits out memory's latency, for each line read and node written.
  double waits_per_line_ = 0;
  double waits_per_node_ = 0;
  std::array<std::uint64_t, unit_kinds> blocks_{};
  // Between jobs, with all the units of a kind at work.
  std::array<double, unit_kinds> intervals_{};
};

// The non-volatile bits on chip that serve recovery alone.
std::uint64_t recovery_bits(const Design& design);

}  // namespace memgrove::protection
