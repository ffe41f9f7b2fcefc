#include "protection/trailer_store.hpp"

#include <bit>

namespace memgrove::protection {
namespace {

// Without a tree, the tags have the cache to themselves.
std::uint64_t cache_bytes(const Design& design) {
  return design.layout.depth() == 0 ? design.engine.metadata_cache
                                    : design.engine.tag_cache_bytes();
}

}  // namespace

TrailerStore::TrailerStore(const Design& design, Port& port, LookupCounts& lookups)
    : layout_(design.layout),
      port_(port),
      lookups_(lookups),
      write_through_(design.settings.update == Update::eager ||
                     design.settings.recovery != Recovery::none),
      entry_bytes_(std::max(line_bytes, layout_.trailer_slot_bytes())),
      leaves_per_line_shift_(std::countr_zero(entry_bytes_ / layout_.trailer_slot_bytes())),
      lines_(cache_bytes(design) / entry_bytes_, design.engine.cache_ways, entry_bytes_) {}

TrailerStore::Line TrailerStore::fetch(std::uint64_t leaf, Traffic kind, Time at) {
  Line line = find(leaf);
  lookups_.count(line != nullptr);
  if (!line) {
    line = lines_.add(key_of(leaf));
    port_.read(kind, address_of(line->key), line->bytes, at, line->arrived);
  }
  lines_.keep(*line);
  return line;
}

Bytes TrailerStore::trailer_in(const Line& line, std::uint64_t leaf) const {
  return Bytes(line->bytes)
      .subspan(layout_.trailer_of(leaf) - address_of(line->key), layout_.trailer_bytes());
}

void TrailerStore::store(std::uint64_t leaf, ConstBytes trailer, Traffic kind, Time at,
                         Completion& accepted) {
  const Line line = find(leaf);
  if (line) {
    std::ranges::copy(trailer, trailer_in(line, leaf).begin());
    if (!write_through_ && (line->cached() || line->dirty)) {
      line->dirty = true;
      line->changed_at = std::max(line->changed_at, at);
      accepted.include(at);
      return;
    }
  }
  port_.write(kind, layout_.trailer_of(leaf), trailer, at, accepted);
}

void TrailerStore::write_back_victims(Time at, Completion& accepted) {
  while (const Line line = lines_.take_victim()) {
    port_.write(Traffic::tags, address_of(line->key), line->bytes, std::max(at, line->changed_at),
                accepted);
    line->dirty = false;
  }
}

bool TrailerStore::peek(std::uint64_t leaf, Bytes trailer) const {
  const Line line = find(leaf);
  if (!line || !line->arrived.known()) {
    return port_.peek(layout_.trailer_of(leaf), trailer);
  }
  std::ranges::copy(trailer_in(line, leaf), trailer.begin());
  return true;
}

bool TrailerStore::poke(std::uint64_t leaf, ConstBytes trailer) {
  if (const Line line = find(leaf)) {
    if (!line->arrived.known()) {
      return false;
    }
    std::ranges::copy(trailer, trailer_in(line, leaf).begin());
  }
  return port_.poke(layout_.trailer_of(leaf), trailer);
}

}  // namespace memgrove::protection
