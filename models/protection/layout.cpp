#include "protection/layout.hpp"

#include <bit>

namespace memgrove::protection {
namespace {

std::uint64_t slot_for(std::uint64_t bytes) {
  return bytes > 0 && bytes < line_bytes ? std::bit_ceil(bytes) : round_up(bytes, line_bytes);
}

}  // namespace

Layout::Layout(std::uint64_t data_bytes) : Layout(data_bytes, line_bytes, 0, 1, {}) {}

Layout::Layout(std::uint64_t data_bytes, std::uint64_t leaf_bytes, std::uint64_t trailer_bytes,
               std::uint64_t arity, const std::vector<std::uint64_t>& node_bytes)
    : leaf_shift_(std::countr_zero(leaf_bytes)),
      arity_shift_(std::countr_zero(arity)),
      trailer_bytes_(trailer_bytes),
      trailer_slot_bytes_(slot_for(trailer_bytes)) {
  const std::uint64_t leaf_count = data_bytes / leaf_bytes;
  const auto levels = static_cast<unsigned>(node_bytes.size());
  Address end = data_bytes + round_up(leaf_count * trailer_slot_bytes_, line_bytes);
  std::uint64_t number = 0;
  for (unsigned level = 0; level < levels; ++level) {
    const std::uint64_t nodes = ancestor(leaf_count - 1, levels - level) + 1;
    const std::uint64_t slot = slot_for(node_bytes[level]);
    levels_.push_back({nodes, node_bytes[level], slot, number, end});
    number += nodes;
    end += round_up(nodes * slot, line_bytes);
  }
  levels_.push_back({leaf_count, leaf_bytes, leaf_bytes, number, 0});
  total_bytes_ = tree_end_ = end;
}

}  // namespace memgrove::protection
