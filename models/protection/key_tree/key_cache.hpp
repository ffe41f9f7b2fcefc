#pragma once

#include <vector>

#include "base/cache_directory.hpp"
#include "crypto/block.hpp"
#include "protection/completion.hpp"

namespace memgrove::protection {

// Plaintext keys of single nodes and leaves, by node number. It is never dirty.
class KeyCache {
 public:
  // A key that a read is still fetching. `verified` is open until its leaf has vouched for it.
  struct Promise {
    crypto::Block key{};
    Completion verified{};
  };

  struct Entry {
    crypto::Block key{};
    Time ready = 0;
    Promise* promise = nullptr;  // If set, in place of the other two.
  };

  KeyCache(std::uint64_t capacity, std::uint64_t ways)
      : directory_(capacity, ways), entries_(directory_.slots()) {}

  const Entry* use(std::uint64_t node) {
    const CacheDirectory::Slot slot = directory_.use(node);
    return slot != CacheDirectory::no_slot ? &entries_[slot] : nullptr;
  }

  void put(std::uint64_t node, const Entry& entry) {
    if (entries_.empty()) {
      return;
    }
    CacheDirectory::Slot slot = directory_.find(node);
    slot = slot == CacheDirectory::no_slot ? directory_.victim(node) : slot;
    if (directory_.key_at(slot) == CacheDirectory::no_key) {
      filled_.push_back(slot);
    }
    directory_.fill(slot, node);
    entries_[slot] = entry;
  }

  // Does nothing if a write has changed the key since the read promised it.
  void fulfil(std::uint64_t node, const Promise& promise, Time ready) {
    const CacheDirectory::Slot slot = directory_.find(node);
    if (slot != CacheDirectory::no_slot && entries_[slot].promise == &promise) {
      entries_[slot] = {promise.key, ready};
    }
  }

  // The same, for a key that its leaf did not vouch for.
  void withdraw(std::uint64_t node, const Promise& promise) {
    const CacheDirectory::Slot slot = directory_.find(node);
    if (slot != CacheDirectory::no_slot && entries_[slot].promise == &promise) {
      directory_.clear(slot);
    }
  }

  void clear() {
    for (const CacheDirectory::Slot slot : filled_) {
      directory_.clear(slot);
    }
    filled_.clear();
  }

 private:
  CacheDirectory directory_;
  std::vector<Entry> entries_;
  std::vector<CacheDirectory::Slot> filled_;
};

}  // namespace memgrove::protection
