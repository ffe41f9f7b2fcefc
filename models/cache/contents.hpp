#pragma once

#include <vector>

#include "bus/cached_lines.hpp"
#include "cache/cache_settings.hpp"

namespace memgrove::cache {

using Line = bus::CachedLines::Line;
using LineNumber = std::uint64_t;  // An address divided by `line_bytes`.
using Slot = CacheDirectory::Slot;
inline constexpr Slot no_slot = CacheDirectory::no_slot;

inline void exchange(const Transfer& part, bool is_write, Bytes line) {
  if (is_write) {
    part.write_into(line);
  } else {
    part.read_from(line);
  }
}

// Whether a miss has to read its line from below.
inline bool needs_old_line(const Transfer& part, bool is_write) {
  return !is_write || !part.replaces(line_bytes);
}

// What a cache holds and has counted, in either timing style. Two kinds of slot are hidden from an
// initiator that serves its own hits: one reserved for a line on its way, and one whose line was
// prefetched and has not been used, since the prefetcher must hear of that first use.
class Contents {
 public:
  explicit Contents(const CacheSettings& settings);

  bus::CachedLines& visible() { return lines_; }
  std::size_t slots() const { return lines_.directory.slots(); }

  // Carries out the part of an access that lies in one line, if that line is visible.
  bool serve(const Transfer& part, bool is_write) {
    std::uint8_t* line = lines_.hit(line_of(part.address), is_write);
    if (line != nullptr) {
      exchange(part, is_write, {line, line_bytes});
    }
    return line != nullptr;
  }
  // The same for a debug access: it finds hidden lines too, and leaves no trace.
  void serve_debug(const Transfer& part, bool is_write);

  // Finds a visible or a prefetched line, without disturbing the order of replacement.
  Slot find(LineNumber line) const;
  // Makes a prefetched line visible. Returns no_slot if this is not one.
  Slot reveal(LineNumber line);

  // The slot that `line` would take, or no_slot if its whole set is reserved.
  Slot victim(LineNumber line);
  // These three lose what the slot held, which must be clean.
  void reserve(Slot slot);
  void install(Slot slot, LineNumber line, const Line& data, bool is_visible);
  void drop(Slot slot) { lines_.directory.clear(slot); }

  bool is_dirty(Slot slot) const { return lines_.dirty[slot] != 0; }
  void mark_clean(Slot slot) { lines_.dirty[slot] = 0; }
  // Meaningful for a visible line, which every dirty one is.
  LineNumber line_in(Slot slot) const { return lines_.directory.key_at(slot); }
  const Line& data_in(Slot slot) const { return lines_.lines[slot]; }

  void count_miss() { ++counted_.misses; }
  void count_merged_miss() { ++counted_.merged_misses; }
  void count_write_back() { ++counted_.write_backs; }
  void count_prefetch(Slot slot);
  void count_useful_prefetch(Slot slot);

  CacheStatistics statistics() const;
  void reset_statistics();

 private:
  void set_key(Slot slot, std::uint64_t key);

  bus::CachedLines lines_;
  std::uint64_t ways_;
  // Added to the key of a prefetched line. It is above every line and leaves the set unchanged.
  std::uint64_t hidden_;
  CacheStatistics counted_;
  // The directory counts accesses, even those that an initiator serves itself, and also these.
  std::uint64_t other_uses_ = 0;
  // By slot: whether its last prefetch is in `counted_`.
  std::vector<bool> prefetch_counted_;
};

}  // namespace memgrove::cache
