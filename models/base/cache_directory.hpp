#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace memgrove {

// The tags of a set-associative cache with least-recently-used replacement. A key's set is the key
// modulo the number of sets. The owner keeps the contents, indexed by slot.
class CacheDirectory {
 public:
  using Slot = std::uint32_t;
  static constexpr Slot no_slot = std::numeric_limits<Slot>::max();
  static constexpr std::uint64_t no_key = std::numeric_limits<std::uint64_t>::max();

  struct Entry {
    std::uint64_t key = no_key;
    std::uint64_t last_use = 0;
  };

  // Holds as many whole sets as fit in `capacity` entries, or one smaller set. With no entries,
  // nothing is ever found and there is no victim.
  CacheDirectory(std::uint64_t capacity, std::uint64_t ways);

  std::size_t slots() const { return entries_.size(); }
  std::uint64_t key_at(Slot slot) const { return entries_[slot].key; }

  // Looks without disturbing the order of replacement.
  Slot find(std::uint64_t key) const;

  // Looks, and makes a hit the most recently used.
  Slot use(std::uint64_t key) {
    Slot& hint = hints_[key & hint_mask_];
    if (hint == no_slot || entries_[hint].key != key) [[unlikely]] {
      const Slot found = find(key);
      if (found == no_slot) {
        return no_slot;
      }
      hint = found;
    }
    touch(hint);
    return hint;
  }

  void touch(Slot slot) { entries_[slot].last_use = ++uses_; }

  // The slot that `key` would take: an empty one if its set has any.
  Slot victim(std::uint64_t key) const;

  void fill(Slot slot, std::uint64_t key) {
    entries_[slot] = {key, ++uses_};
    hints_[key & hint_mask_] = slot;
  }

  void clear(Slot slot) { entries_[slot] = {}; }

  // Hits and fills so far.
  std::uint64_t uses() const { return uses_; }

  // For generated code that does the work of key_at() and touch(). Neither ever moves.
  Entry& entry_at(Slot slot) { return entries_[slot]; }
  std::uint64_t& use_counter() { return uses_; }

 private:
  Slot first_of_set(std::uint64_t key) const { return static_cast<Slot>(key % sets_ * ways_); }

  std::uint64_t ways_;
  std::uint64_t sets_;
  std::vector<Entry> entries_;
  // Where a key was last seen. It spares the host a search and has no effect on the model.
  std::vector<Slot> hints_;
  std::uint64_t hint_mask_;
  std::uint64_t uses_ = 0;
};

}  // namespace memgrove
