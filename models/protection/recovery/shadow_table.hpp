#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>
#include <set>
#include <vector>

#include "protection/design.hpp"
#include "protection/port.hpp"

namespace memgrove::protection {

// Which entries of Anubis's table are in use. An entry, in memory, is the number of a dirty node
// and then its counters. On chip there is a non-volatile bit for each.
class ShadowTable {
 public:
  static constexpr std::size_t header_bytes = 8;

  explicit ShadowTable(const Design& design) : design_(design) {}

  std::optional<Address> entry_of(std::uint64_t node) const;
  Address add(std::uint64_t node);
  void remove(std::uint64_t node);

  // What survives a power cut. `restore` then tells whose entry each is.
  std::vector<Address> entries_in_use() const;
  void lose_power();
  void restore(std::uint64_t node, Address entry) { entries_[node] = entry; }

  // A write of a leaf may dirty one more node, so it holds an entry's room while it runs.
  bool has_room() const;
  std::uint64_t writes_running = 0;
  // Open while a write waits for room.
  Completion room{};
  void announce_room(Time at);

 private:
  Address address_of(std::uint64_t entry) const;

  const Design& design_;
  // Those below `reached_` that are free. The lowest is taken first.
  std::set<Address> free_;
  std::uint64_t reached_ = 0;
  boost::unordered_flat_map<std::uint64_t, Address> entries_;
};

}  // namespace memgrove::protection
