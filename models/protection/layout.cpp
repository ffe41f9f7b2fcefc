#include "protection/layout.hpp"

#include <bit>

namespace memgrove::protection {
namespace {

std::uint64_t slot_for(std::uint64_t bytes) {
  return bytes > 0 && bytes < line_bytes ? std::bit_ceil(bytes) : round_up(bytes, line_bytes);
}

}  // namespace

Layout::Layout(std::uint64_t data_bytes) : Layout(data_bytes, line_bytes, 0, {}) {}

Layout::Layout(std::uint64_t data_bytes, std::uint64_t leaf_bytes, std::uint64_t trailer_bytes,
               const std::vector<NodeShape>& nodes)
    : leaf_shift_(std::countr_zero(leaf_bytes)),
      trailer_bytes_(trailer_bytes),
      trailer_slot_bytes_(slot_for(trailer_bytes)) {
  const std::uint64_t leaf_count = data_bytes / leaf_bytes;
  unsigned shift = 0;
  for (const NodeShape& node : nodes) {
    shift += std::countr_zero(node.arity);
  }
  Address end = data_bytes + round_up(leaf_count * trailer_slot_bytes_, line_bytes);
  std::uint64_t number = 0;
  for (const NodeShape& node : nodes) {
    const std::uint64_t count = shift < 64 ? ((leaf_count - 1) >> shift) + 1 : 1;
    const std::uint64_t slot = slot_for(node.bytes);
    levels_.push_back({count, node.bytes, slot, number, end, shift});
    number += count;
    end += round_up(count * slot, line_bytes);
    shift -= std::countr_zero(node.arity);
  }
  levels_.push_back({leaf_count, leaf_bytes, leaf_bytes, number, 0, 0});
  total_bytes_ = tree_end_ = end;
}

}  // namespace memgrove::protection
