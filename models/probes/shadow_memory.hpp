#pragma once

#include <map>
#include <vector>

#include "base/transfer.hpp"

namespace memgrove::probes {

// What a plain memory may hold, line by line: the last write that was acknowledged, or any that
// was sent after it. It starts as zeros, and knows nothing of any scheme.
class ShadowMemory {
 public:
  // Of the lines that were read back and were not as they may be.
  struct Damage {
    std::uint64_t lines = 0;
    // Those with an acknowledged write, and those with a write that never was acknowledged.
    std::uint64_t lost = 0;
    std::uint64_t torn = 0;

    Damage& operator+=(const Damage& other) {
      return *this = {lines + other.lines, lost + other.lost, torn + other.torn};
    }
  };

  void clear() { lines_.clear(); }

  // Returns a number for `acknowledge`.
  std::uint64_t write(const Transfer& transfer);
  void acknowledge(const Transfer& transfer, std::uint64_t number);
  // As if every write had taken effect.
  void read(const Transfer& transfer) const;

  // Judges whole lines, and from then on takes their contents as settled.
  Damage settle(const Transfer& found);
  Damage write_off(Address address, std::uint64_t length) const;

  std::vector<Address> written_lines() const;

 private:
  struct Version {
    std::uint64_t number = 0;
    LineBytes bytes{};
  };
  // The first is certain, and has the number 0 until a write has been acknowledged.
  using History = std::vector<Version>;

  const History& history_of(Address address) const;
  static Damage damage_to(const History& history) {
    return {1, history.front().number != 0 ? 1U : 0U, history.size() > 1 ? 1U : 0U};
  }

  std::map<Address, History> lines_;
  std::uint64_t writes_ = 0;
};

}  // namespace memgrove::probes
