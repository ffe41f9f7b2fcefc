#pragma once

#include <array>

#include "bus/cached_lines.hpp"
#include "cpu/isa/definition.hpp"
#include "os/paging.hpp"

namespace memgrove::cpu {

constexpr os::Access access_of(const isa::Definition& definition) {
  return definition.kind == isa::Kind::store ? os::Access::write : os::Access::read;
}

// Leads from a virtual address straight to its bytes among a cache's lines. This saves the host's
// time only. The cache may drop a line unannounced, so each use checks the directory.
class DataShortcuts {
 public:
  struct Shortcut {
    Address line;  // Virtual.
    std::uint8_t* bytes;
    const CacheDirectory::Entry* entry;
    std::uint64_t key;

    bool leads_to(Address address, unsigned size) const {
      return address - line <= line_bytes - size && entry->key == key;
    }
    Address physical(Address address) const { return key * line_bytes + (address - line); }
  };
  using Table = std::array<Shortcut, 2048>;

  explicit DataShortcuts(bus::CachedLines& lines) : lines_(lines) { forget(); }

  bus::CachedLines& lines() const { return lines_; }
  const Table& table(os::Access access) const { return tables_[access == os::Access::write]; }
  const Shortcut& of(Address address, os::Access access) const {
    return table(access)[index_of(address)];
  }

  // Counts a hit, and returns the byte at `address`.
  std::uint8_t* follow(const Shortcut& shortcut, Address address, os::Access access) {
    const auto slot = shortcut.entry - &lines_.directory.entry_at(0);
    return lines_.hit_in(static_cast<CacheDirectory::Slot>(slot), address,
                         access == os::Access::write);
  }

  // The program has the right to this access, and its line is in `slot`.
  void add(Address address, os::Access access, CacheDirectory::Slot slot) {
    const CacheDirectory::Entry& entry = lines_.directory.entry_at(slot);
    tables_[access == os::Access::write][index_of(address)] = {
        line_of(address), lines_.lines[slot].bytes.data(), &entry, entry.key};
  }

  void forget() {
    static constexpr CacheDirectory::Entry empty;
    for (Table& table : tables_) {
      table.fill({0, nullptr, &empty, 0});
    }
  }

 private:
  static std::size_t index_of(Address address) {
    return address / line_bytes % std::tuple_size_v<Table>;
  }

  bus::CachedLines& lines_;
  alignas(sizeof(Shortcut)) std::array<Table, 2> tables_;
};

}  // namespace memgrove::cpu
