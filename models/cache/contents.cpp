#include "cache/contents.hpp"

#include <algorithm>

namespace memgrove::cache {
namespace {

constexpr std::uint64_t reserved_key = CacheDirectory::no_key - 1;
constexpr LineNumber line_numbers = std::numeric_limits<Address>::max() / line_bytes + 1;

}  // namespace

Contents::Contents(const CacheSettings& settings)
    : lines_(settings.size / line_bytes, settings.ways),
      ways_(settings.ways),
      hidden_(round_up(line_numbers, slots())),
      prefetch_counted_(slots()) {}

void Contents::serve_debug(const Transfer& part, bool is_write) {
  if (const Slot slot = find(part.address / line_bytes); slot != no_slot) {
    exchange(part, is_write, lines_.lines[slot].bytes);
  }
}

Slot Contents::find(LineNumber line) const {
  const Slot slot = lines_.directory.find(line);
  return slot != no_slot ? slot : lines_.directory.find(line + hidden_);
}

Slot Contents::reveal(LineNumber line) {
  const Slot slot = lines_.directory.find(line + hidden_);
  if (slot != no_slot) {
    set_key(slot, line);
  }
  return slot;
}

Slot Contents::victim(LineNumber line) {
  for (std::uint64_t tried = 0; tried < ways_; ++tried) {
    const Slot slot = lines_.directory.victim(line);
    if (lines_.directory.key_at(slot) != reserved_key) {
      return slot;
    }
    // It will be the most recent when its line arrives, so it may as well be now.
    reserve(slot);
  }
  return no_slot;
}

void Contents::reserve(Slot slot) {
  set_key(slot, reserved_key);
}

void Contents::install(Slot slot, LineNumber line, const Line& data, bool is_visible) {
  lines_.lines[slot] = data;
  lines_.latest = slot;
  set_key(slot, is_visible ? line : line + hidden_);
}

void Contents::set_key(Slot slot, std::uint64_t key) {
  lines_.directory.fill(slot, key);
  ++other_uses_;
}

void Contents::count_prefetch(Slot slot) {
  ++counted_.prefetches;
  prefetch_counted_[slot] = true;
}

void Contents::count_useful_prefetch(Slot slot) {
  counted_.useful_prefetches += prefetch_counted_[slot] ? 1 : 0;
}

CacheStatistics Contents::statistics() const {
  CacheStatistics all = counted_;
  all.accesses = lines_.directory.uses() - other_uses_;
  all.dirty_lines = static_cast<std::uint64_t>(std::ranges::count(lines_.dirty, 1));
  return all;
}

void Contents::reset_statistics() {
  counted_ = {};
  other_uses_ = lines_.directory.uses();
  prefetch_counted_.assign(slots(), false);
}

}  // namespace memgrove::cache
