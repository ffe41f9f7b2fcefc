// Traces from other simulators, read as a stream. Whatever reads one throws InputError for a
// damaged trace, with its file, its line or record, and what was expected there.
#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "base/interruption.hpp"
#include "base/parameters.hpp"
#include "base/units.hpp"

namespace memgrove::trace {

enum class Format { automatic, stl, rstl, dramsim3, ramulator, ramulator_cpu, champsim, lackey };

struct TraceSettings {
  Format format = Format::automatic;

  void declare(Parameters& parameters);
};

// The longest request or access.
inline constexpr std::uint32_t longest_access = 4 * kib;

// What a memory controller is asked for. Where a trace gives no length, it is the aligned line.
struct Request {
  Address address = 0;
  std::uint32_t length = 0;
  bool is_write = false;
  // Counted from the start of the trace.
  std::optional<std::uint64_t> cycle{};
  // The cycles since the request before count from when that one really went out, so a delay
  // carries over to this one.
  bool keeps_gap = false;
  // Empty, or the `length` bytes of a write. Valid until the next request is read.
  ConstBytes data{};
};

struct Access {
  // A write-back is a dirty line that left the traced machine's cache. No instruction waits for it.
  enum class Kind : std::uint8_t { load, store, writeback };

  // Virtual, and any 64-bit value, but its last byte does not wrap. It may cross a line or a page.
  Address address = 0;
  // 1 where the trace gives none, which touches just the line that holds the address.
  std::uint32_t size = 1;
  Kind kind = Kind::load;

  bool operator==(const Access&) const = default;
};

struct Instruction {
  std::optional<Address> pc{};
  // Register numbers, with 0 for none. Some places may be empty before one that is not.
  std::array<std::uint8_t, 4> sources{};
  std::array<std::uint8_t, 2> destinations{};
  // In program order.
  boost::container::small_vector<Access, 6> accesses{};
  // So many further instructions, with no accesses, come before this one. Below 2^32.
  std::uint64_t bubbles_before = 0;
};

template <typename Record>
class Source {
 public:
  virtual ~Source() = default;

  // Sets every field of `record`, or returns false at the end, and from then on.
  virtual bool next(Record& record) = 0;
  // Where the latest record came from, such as "run.stl:41".
  virtual std::string position() const = 0;
};

using RequestSource = Source<Request>;
using InstructionSource = Source<Instruction>;

// Exactly one of the sources is set, and it holds at least one record or throws.
struct Trace {
  // As trace.format spells it.
  std::string format{};
  bool has_timestamps = false;
  // The memory's side: physical addresses, which enter at the engine.
  std::unique_ptr<RequestSource> requests{};
  // The processor's side: virtual addresses, which enter at the caches.
  std::unique_ptr<InstructionSource> instructions{};
};

// Opens a file, a FIFO, or "-" for standard input: plain, gzip, xz or zstd. If a wait for more is
// interrupted, the source gives the whole records that came before, and then throws Interrupted.
// With no such record, this may throw it itself.
Trace open_trace(const std::filesystem::path& path, const TraceSettings& settings,
                 InterruptCheck is_interrupted = {});

}  // namespace memgrove::trace
