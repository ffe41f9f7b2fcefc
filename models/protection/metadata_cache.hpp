#pragma once

#include <algorithm>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <deque>
#include <vector>

#include "base/cache_directory.hpp"
#include "base/hash.hpp"
#include "base/prefetch.hpp"
#include "protection/completion.hpp"

namespace memgrove::protection {

// The on-chip copies of one kind of block. A block is on chip while the set-associative cache keeps
// it or a request holds a Ref to it, and has only that one copy, so requests that overlap share it.
// A dirty block that nothing holds waits as a victim until it has been written back.
template <typename State>
class MetadataCache {
 public:
  struct Entry;

  // What the cache itself looks at, which shares a line of the host's cache.
  struct Header {
    std::uint64_t key = 0;
    std::vector<std::uint8_t> bytes{};
    bool dirty = false;

    bool cached() const { return slot_ != CacheDirectory::no_slot; }

   private:
    friend MetadataCache;
    friend void intrusive_ptr_add_ref(Header* header) { ++header->holders_; }
    friend void intrusive_ptr_release(Header* header) { header->release(); }

    void release() {
      if (--holders_ == 0) {
        owner_->let_go(static_cast<Entry&>(*this));
      }
    }

    unsigned holders_ = 0;
    CacheDirectory::Slot slot_ = CacheDirectory::no_slot;
    MetadataCache* owner_ = nullptr;
    Entry* next_outside_ = nullptr;
  };

  struct alignas(64) Entry : Header, State {
    Completion arrived{};
  };
  using Ref = boost::intrusive_ptr<Entry>;

  MetadataCache(std::uint64_t capacity, std::uint64_t ways, std::size_t entry_bytes)
      : directory_(capacity, ways), slots_(directory_.slots()), entry_bytes_(entry_bytes) {}
  MetadataCache(const MetadataCache&) = delete;
  MetadataCache& operator=(const MetadataCache&) = delete;
  ~MetadataCache() = default;

  Entry* find(std::uint64_t key) const {
    if (const CacheDirectory::Slot slot = directory_.find(key); slot != CacheDirectory::no_slot) {
      return slots_[slot];
    }
    Entry* entry = outside_[bucket_of(key)];
    while (entry != nullptr && entry->key != key) {
      entry = entry->next_outside_;
    }
    return entry;
  }

  // An entry for a block that is not on chip. The caller fills its bytes.
  Ref add(std::uint64_t key) {
    if (unused_.empty()) {
      make_entry();
    }
    Entry* entry = unused_.back();
    unused_.pop_back();
    static_cast<State&>(*entry) = {};
    entry->key = key;
    entry->arrived = {};
    link(*entry);
    if (!slots_.empty()) {
      // The host can fetch what `keep` will push out while the caller reads the block.
      next_victim_ = {key, directory_.uses(), directory_.victim(key)};
      prefetch(slots_[next_victim_.slot]);
    }
    return entry;
  }

  // Makes an entry the most recently used of its set, which may push another out.
  void keep(Entry& entry) {
    if (entry.cached()) {
      directory_.touch(entry.slot_);
    } else if (!slots_.empty()) {
      const bool is_known = next_victim_.key == entry.key && next_victim_.uses == directory_.uses();
      entry.slot_ = is_known ? next_victim_.slot : directory_.victim(entry.key);
      directory_.fill(entry.slot_, entry.key);
      unlink(entry);
      ++entry.holders_;
      if (Entry* evicted = std::exchange(slots_[entry.slot_], &entry)) {
        push_out(*evicted);
      }
    }
  }

  // Pushes the dirty entries out or, if there are none, all the others. Returns false if it was
  // empty. Since a write-back dirties a parent, that keeps the parents until they are clean.
  bool evict() {
    const bool only_dirty = dirty_entries() > 0;
    bool held_any = only_dirty;
    next_victim_ = {};
    for (Entry& entry : entries_) {
      if (entry.cached() && (entry.dirty || !only_dirty)) {
        directory_.clear(entry.slot_);
        slots_[entry.slot_] = nullptr;
        push_out(entry);
        held_any = true;
      }
    }
    return held_any;
  }

  // Drops every entry, dirty or not. No request may hold one.
  void lose() {
    for (Entry& entry : entries_) {
      entry.dirty = false;
    }
    evict();
    take_victim();
  }

  bool has_victims() const { return !victims_.empty(); }

  // The next block to write back, or null.
  Ref take_victim() {
    while (!victims_.empty()) {
      const Ref victim(victims_.front(), false);
      victims_.pop_front();
      if (victim->dirty && !victim->cached()) {
        return victim;
      }
    }
    return nullptr;
  }

  std::uint64_t dirty_entries() const { return std::ranges::count(entries_, true, &Entry::dirty); }

 private:
  struct Victim {
    std::uint64_t key = CacheDirectory::no_key;
    std::uint64_t uses = 0;
    CacheDirectory::Slot slot = CacheDirectory::no_slot;
  };

  std::size_t bucket_of(std::uint64_t key) const {
    return (multiplicative_hash(key) >> 32) & (outside_.size() - 1);
  }

  void link(Entry& entry) {
    entry.next_outside_ = std::exchange(outside_[bucket_of(entry.key)], &entry);
  }

  void unlink(Entry& entry) {
    Entry** place = &outside_[bucket_of(entry.key)];
    while (*place != &entry) {
      place = &(*place)->next_outside_;
    }
    *place = entry.next_outside_;
  }

  void make_entry() {
    Entry& made = entries_.emplace_back();
    made.owner_ = this;
    made.bytes.resize(entry_bytes_);
    unused_.push_back(&made);
    if (entries_.size() > slots_.size() + outside_.size()) {
      for (Entry* entry : std::exchange(outside_, std::vector<Entry*>(4 * outside_.size()))) {
        while (entry != nullptr) {
          link(*std::exchange(entry, entry->next_outside_));
        }
      }
    }
  }

  void push_out(Entry& entry) {
    entry.slot_ = CacheDirectory::no_slot;
    link(entry);
    entry.release();
  }

  void let_go(Entry& entry) {
    if (entry.dirty) {
      ++entry.holders_;
      victims_.push_back(&entry);
    } else {
      unlink(entry);
      unused_.push_back(&entry);
    }
  }

  CacheDirectory directory_;
  std::vector<Entry*> slots_;
  Victim next_victim_;
  std::size_t entry_bytes_;
  // The entries that are on chip but in no set, chained by hash. They come and go too often for an
  // open-addressed table.
  std::vector<Entry*> outside_ = std::vector<Entry*>(256);
  std::deque<Entry> entries_;
  std::vector<Entry*> unused_;
  std::deque<Entry*> victims_;
};

}  // namespace memgrove::protection
