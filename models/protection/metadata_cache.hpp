#pragma once

#include <algorithm>
#include <bit>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <deque>
#include <vector>

#include "base/cache_directory.hpp"
#include "protection/completion.hpp"

namespace memgrove::protection {

// The on-chip copies of one kind of block. A block is on chip while the set-associative cache keeps
// it or a request holds a Ref to it, and has only that one copy, so requests that overlap share it.
// A dirty block that nothing holds waits as a victim until it has been written back.
template <typename State>
class MetadataCache {
 public:
  struct Entry : State {
    std::uint64_t key = 0;
    std::vector<std::uint8_t> bytes{};
    Completion arrived{};
    bool dirty = false;

    bool cached() const { return slot_ != CacheDirectory::no_slot; }

   private:
    friend MetadataCache;
    friend void intrusive_ptr_add_ref(Entry* entry) { ++entry->holders_; }
    friend void intrusive_ptr_release(Entry* entry) { entry->release(); }

    void release() {
      if (--holders_ == 0) {
        owner_->let_go(*this);
      }
    }

    Entry* next_in_bucket_ = nullptr;
    MetadataCache* owner_ = nullptr;
    unsigned holders_ = 0;
    CacheDirectory::Slot slot_ = CacheDirectory::no_slot;
  };
  using Ref = boost::intrusive_ptr<Entry>;

  MetadataCache(std::uint64_t capacity, std::uint64_t ways, std::size_t entry_bytes)
      : directory_(capacity, ways),
        slots_(directory_.slots()),
        entry_bytes_(entry_bytes),
        buckets_(std::bit_ceil(2 * slots_.size() + 256)) {}
  MetadataCache(const MetadataCache&) = delete;
  MetadataCache& operator=(const MetadataCache&) = delete;
  ~MetadataCache() = default;

  Entry* find(std::uint64_t key) const {
    Entry* entry = buckets_[bucket_of(key)];
    while (entry != nullptr && entry->key != key) {
      entry = entry->next_in_bucket_;
    }
    return entry;
  }

  // An entry for a block that is not on chip. The caller fills its bytes.
  Ref add(std::uint64_t key) {
    if (unused_.empty()) {
      Entry& made = entries_.emplace_back();
      made.owner_ = this;
      made.bytes.resize(entry_bytes_);
      unused_.push_back(&made);
    }
    Entry* entry = unused_.back();
    unused_.pop_back();
    static_cast<State&>(*entry) = {};
    entry->key = key;
    entry->arrived = {};
    entry->next_in_bucket_ = std::exchange(buckets_[bucket_of(key)], entry);
    return entry;
  }

  // Makes an entry the most recently used of its set, which may push another out.
  void keep(Entry& entry) {
    if (entry.cached()) {
      directory_.touch(entry.slot_);
    } else if (!slots_.empty()) {
      entry.slot_ = directory_.victim(entry.key);
      directory_.fill(entry.slot_, entry.key);
      ++entry.holders_;
      if (Entry* evicted = std::exchange(slots_[entry.slot_], &entry)) {
        evicted->slot_ = CacheDirectory::no_slot;
        evicted->release();
      }
    }
  }

  // Pushes the dirty entries out or, if there are none, all the others. Returns false if it was
  // empty. Since a write-back dirties a parent, that keeps the parents until they are clean.
  bool evict() {
    const bool only_dirty = dirty_entries() > 0;
    bool held_any = only_dirty;
    for (Entry& entry : entries_) {
      if (entry.cached() && (entry.dirty || !only_dirty)) {
        directory_.clear(entry.slot_);
        slots_[std::exchange(entry.slot_, CacheDirectory::no_slot)] = nullptr;
        entry.release();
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
  std::size_t bucket_of(std::uint64_t key) const {
    return (key * 0x9e3779b97f4a7c15 >> 32) & (buckets_.size() - 1);
  }

  void let_go(Entry& entry) {
    if (entry.dirty) {
      ++entry.holders_;
      victims_.push_back(&entry);
    } else {
      Entry** link = &buckets_[bucket_of(entry.key)];
      while (*link != &entry) {
        link = &(*link)->next_in_bucket_;
      }
      *link = entry.next_in_bucket_;
      unused_.push_back(&entry);
    }
  }

  CacheDirectory directory_;
  std::vector<Entry*> slots_;
  std::size_t entry_bytes_;
  // Every entry on chip, chained by hash. They come and go too often for an open-addressed table.
  std::vector<Entry*> buckets_;
  std::deque<Entry> entries_;
  std::vector<Entry*> unused_;
  std::deque<Entry*> victims_;
};

}  // namespace memgrove::protection
