#pragma once

#include "base/units.hpp"

namespace memgrove::os {

// Where simulated time ends for a core. Picoseconds in 64 bits last 213 days.
inline constexpr std::uint64_t last_day = 100;

// The hardware under the emulated kernel. Addresses are physical.
class Machine {
 public:
  virtual ~Machine() = default;

  virtual void read(Address address, Bytes data) = 0;
  virtual void write(Address address, ConstBytes data) = 0;

  // Translations that the core has remembered may no longer hold.
  virtual void forget_translations() = 0;
  // Instruction fetch must see earlier writes.
  virtual void synchronise_instructions() = 0;

  virtual Time now() const = 0;
  virtual void sleep_until(Time instant) = 0;
};

}  // namespace memgrove::os
