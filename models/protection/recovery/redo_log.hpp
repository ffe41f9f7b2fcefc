#pragma once

#include <vector>

#include "protection/design.hpp"
#include "protection/port.hpp"

namespace memgrove::protection {

// A non-volatile log of one record, on chip. Lines that must change together are put here in one
// instant, and only then sent to memory. If the power fails before memory has accepted them all,
// they are sent again.
class RedoLog {
 public:
  // A leaf that an overflow has yet to seal under its new counter. Hardware keeps the group's old
  // and new counters and its progress, which say the same.
  struct Sibling {
    std::uint64_t leaf;
    std::uint64_t old_counter;
    std::uint64_t new_counter;
  };

  explicit RedoLog(const Design& design);

  static std::uint64_t record_bits(const Design& design);
  Time record_time() const { return record_time_; }

  // Replaces the record with an empty one, and raises the busy flag.
  void begin_record();
  void add(Traffic kind, Address address, ConstBytes data);
  void send_again(Port& port, Time at, Completion& accepted) const;

  bool busy = false;
  // The next one is last.
  std::vector<Sibling> siblings;
  // Volatile. Open from a write's first record until memory has accepted its last line.
  Completion free{};

 private:
  struct Write {
    Traffic kind;
    Address address;
    std::size_t length;
  };

  Time record_time_;
  std::vector<Write> writes_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace memgrove::protection
