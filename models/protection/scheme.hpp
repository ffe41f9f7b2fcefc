#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "base/initial_image.hpp"
#include "protection/ciphers.hpp"
#include "protection/failure.hpp"
#include "protection/field.hpp"
#include "protection/port.hpp"
#include "protection/task.hpp"

namespace memgrove::protection {

// When a request's data and the last of its metadata were on chip, when its last cipher job ended,
// and when it was answered.
struct Outcome {
  Time data_at = 0;
  Time metadata_at = 0;
  Time cipher_at = 0;
  Time done = 0;
};

// Hears that a read's data is in place, though not yet verified.
using EarlyRelease = std::function<void(const Outcome&)>;

struct LookupCounts {
  std::uint64_t hits = 0;
  std::uint64_t misses = 0;

  void count(bool hit) { ++(hit ? hits : misses); }
};

struct SchemeStatistics {
  // Of the nodes at each level or, in a key tree, of the keys that they hold.
  std::vector<LookupCounts> lookups{};
  LookupCounts tag_lookups{};
  // By the level of the node that holds the counter.
  std::vector<std::uint64_t> overflows{};
  std::uint64_t random_bits = 0;
  std::uint64_t log_writes = 0;
  // Recoveries that found the log busy, and of those, in the middle of an overflow.
  std::uint64_t redone_writes = 0;
  std::uint64_t redone_overflows = 0;

  void reset(std::size_t levels) {
    *this = {};
    lookups.resize(levels);
    overflows.resize(levels);
  }
};

// Bits as the papers count them, without the padding of the layout.
struct Storage {
  std::uint64_t packed_metadata_bits = 0;
  std::uint64_t root_bits = 0;
};

// How a scheme carried on after a failure.
struct Repair {
  Time done = 0;
  // The leaves that it overwrote, and the run of leaves in which it found the damage.
  std::vector<std::uint64_t> destroyed{};
  std::uint64_t first_damaged = 0;
  std::uint64_t damaged = 0;
};

// A way of protecting memory, written once for every timing style. It says which reads, cipher jobs
// and writes it needs and what each waits for; its Port carries them out.
//
// A transfer lies within one leaf. Requests may overlap in time, except that a write must not
// overlap another request to its leaf. Tasks throw Failure. Unless the design's response is to
// re-key, all other tasks must then be destroyed, and the scheme serves no more until it has been
// repaired or has lost power.
class Scheme : public InitialImage {
 public:
  // Data reaches `transfer` only once it has verified, unless `release` is given. The scheme may
  // then call it, after which it leaves `transfer` alone.
  virtual Task<Outcome> read(Transfer transfer, Time at, const EarlyRelease* release) = 0;
  virtual Task<Outcome> write(Transfer transfer, Time at) = 0;

  // Writes back what requests have pushed out of the metadata cache, and returns when that ends.
  // The engine calls it after a request, whose answer does not wait for it.
  virtual bool needs_tidying() const = 0;
  virtual Task<Time> tidy(Time at) = 0;

  // The next five are for when no task is running.
  //
  // Pushes some of the metadata cache out, for `tidy`. Returns false once it is empty.
  virtual bool evict() = 0;
  // Forgets all but the non-volatile registers.
  virtual void lose_power() = 0;
  // After that, resets those too, to go with the initial image.
  virtual void renew() {}
  // What it does when the power returns.
  virtual Task<Time> recover(Time at) { co_return at; }
  // Responds to an integrity failure, and throws if it stays locked.
  virtual Task<Repair> repair(Failure failure, Time /*at*/) {
    throw Failure(failure);
    co_return {};
  }

  // All that a read of the leaf depends on when nothing is cached.
  virtual Fields fields_of(std::uint64_t leaf) const = 0;

  // Reaches the plaintext without taking time or changing the counters, keys or cache, as if memory
  // had always held it. Returns false if the leaf does not verify or is in use.
  virtual bool debug_access(const Transfer& transfer, bool is_write) = 0;

  virtual Storage storage() const = 0;
  // Nodes and tag lines that memory has yet to see.
  virtual std::uint64_t dirty_entries() const = 0;

  SchemeStatistics statistics;
};

// The arguments must outlive the scheme.
std::unique_ptr<Scheme> make_scheme(const Design& design, const Ciphers& ciphers, Port& port);

}  // namespace memgrove::protection
