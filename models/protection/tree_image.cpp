#include "protection/tree_image.hpp"

#include <algorithm>

namespace memgrove::protection {

TreeImage::TreeImage(const Layout& layout)
    : layout_(layout),
      other_data_(layout.leaves().node_bytes),
      other_trailer_(layout.trailer_bytes()) {}

template <typename Fill>
InitialImage::Piece TreeImage::fill_slots(Address address, Address base, std::uint64_t slots,
                                          std::uint64_t slot_bytes, Fill fill) {
  const std::uint64_t piece_bytes = std::max(line_bytes, slot_bytes);
  const std::uint64_t offset = (address - base) / piece_bytes * piece_bytes;
  piece_.assign(piece_bytes, 0);
  std::uint64_t slot = offset / slot_bytes;
  for (std::uint64_t at = 0; at < piece_bytes && slot < slots; at += slot_bytes) {
    fill(slot++, Bytes(piece_).subspan(at, slot_bytes));
  }
  return {base + offset, piece_};
}

InitialImage::Piece TreeImage::piece_at(Address address) {
  const Layout::Level& leaves = layout_.leaves();
  if (address < layout_.data_bytes()) {
    return fill_slots(address, 0, leaves.nodes, leaves.slot_bytes,
                      [&](auto leaf, Bytes slot) { initial_leaf(leaf, slot, other_trailer_); });
  }
  if (address >= layout_.tree_end()) {
    return fill_slots(address, layout_.tree_end(), 0, line_bytes, [](auto, Bytes) {});
  }
  if (layout_.depth() == 0 || address < layout_.level(0).base) {
    return fill_slots(address, layout_.trailer_of(0), leaves.nodes, layout_.trailer_slot_bytes(),
                      [&](auto leaf, Bytes slot) {
                        initial_leaf(leaf, other_data_, slot.first(layout_.trailer_bytes()));
                      });
  }
  unsigned number = layout_.depth() - 1;
  while (address < layout_.level(number).base) {
    --number;
  }
  const Layout::Level& level = layout_.level(number);
  return fill_slots(
      address, level.base, level.nodes, level.slot_bytes,
      [&](auto index, Bytes slot) { initial_node(number, index, slot.first(level.node_bytes)); });
}

}  // namespace memgrove::protection
