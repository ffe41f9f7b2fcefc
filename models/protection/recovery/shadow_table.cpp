#include "protection/recovery/shadow_table.hpp"

namespace memgrove::protection {

Address ShadowTable::address_of(std::uint64_t entry) const {
  return design_.layout.tree_end() + entry * design_.shadow_entry_bytes();
}

std::optional<Address> ShadowTable::entry_of(std::uint64_t node) const {
  const auto found = entries_.find(node);
  return found == entries_.end() ? std::nullopt : std::optional(found->second);
}

Address ShadowTable::add(std::uint64_t node) {
  return entries_[node] =
             free_.empty() ? address_of(reached_++) : free_.extract(free_.begin()).value();
}

void ShadowTable::remove(std::uint64_t node) {
  free_.insert(entries_.at(node));
  entries_.erase(node);
}

std::vector<Address> ShadowTable::entries_in_use() const {
  std::vector<Address> used;
  for (std::uint64_t entry = 0; entry < reached_; ++entry) {
    if (!free_.contains(address_of(entry))) {
      used.push_back(address_of(entry));
    }
  }
  return used;
}

void ShadowTable::lose_power() {
  entries_.clear();
  writes_running = 0;
  room = {};
}

bool ShadowTable::has_room() const {
  return design_.settings.update == Update::eager ||
         entries_.size() + writes_running < design_.shadow_entries();
}

void ShadowTable::announce_room(Time at) {
  if (!room.known()) {
    room.close(at);
  }
}

}  // namespace memgrove::protection
