#pragma once

#include "protection/metadata_cache.hpp"
#include "protection/scheme.hpp"

namespace memgrove::protection {

// The trailers of the leaves, cached by the line. A cached tag is not trusted: it is checked with
// its leaf at every use.
class TrailerStore {
  struct LineState {
    Time changed_at = 0;
  };

 public:
  using Line = MetadataCache<LineState>::Ref;

  TrailerStore(const Design& design, Port& port, LookupCounts& lookups);

  // The line with a leaf's trailer, which may still be on its way.
  Line fetch(std::uint64_t leaf, Traffic kind, Time at);
  // That line if it is on chip, and otherwise null.
  Line find(std::uint64_t leaf) const { return lines_.find(key_of(leaf)); }
  Bytes trailer_in(const Line& line, std::uint64_t leaf) const;

  // If the line is on chip, it must have arrived.
  void store(std::uint64_t leaf, ConstBytes trailer, Traffic kind, Time at, Completion& accepted);

  bool has_victims() const { return lines_.has_victims(); }
  void write_back_victims(Time at, Completion& accepted);
  std::uint64_t dirty_entries() const { return lines_.dirty_entries(); }

  bool evict() { return lines_.evict(); }
  void lose() { lines_.lose(); }

  bool peek(std::uint64_t leaf, Bytes trailer) const;
  bool poke(std::uint64_t leaf, ConstBytes trailer);

 private:
  std::uint64_t key_of(std::uint64_t leaf) const { return leaf >> leaves_per_line_shift_; }
  Address address_of(std::uint64_t key) const {
    return layout_.trailer_of(key << leaves_per_line_shift_);
  }

  const Layout& layout_;
  Port& port_;
  LookupCounts& lookups_;
  bool write_through_;
  std::uint64_t entry_bytes_;
  unsigned leaves_per_line_shift_;
  MetadataCache<LineState> lines_;
};

}  // namespace memgrove::protection
