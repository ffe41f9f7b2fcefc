#pragma once

#include <vector>

#include "base/units.hpp"

namespace memgrove::protection {

// Where everything lies in memory: the data at its own addresses, then a trailer for each leaf
// (its tag, and MEAS's masks), then the tree's nodes from the top level down. A trailer or node
// takes a slot that is a power of two up to a line, or whole lines, so that none straddles a line
// without need.
class Layout {
 public:
  struct Level {
    std::uint64_t nodes;
    std::uint64_t node_bytes;
    std::uint64_t slot_bytes;
    std::uint64_t first_number;  // Nodes are numbered through all levels.
    Address base;
    unsigned height_shift;  // A node lies above 2 to the power of this many leaves.
  };
  struct NodeShape {
    std::uint64_t arity;
    std::uint64_t bytes;
  };

  // Unprotected memory.
  explicit Layout(std::uint64_t data_bytes);
  // `nodes` has one entry for each level of nodes, from the top.
  Layout(std::uint64_t data_bytes, std::uint64_t leaf_bytes, std::uint64_t trailer_bytes,
         const std::vector<NodeShape>& nodes);

  // Level 0 is next to the roots, and level `depth()` is the leaves.
  unsigned depth() const { return static_cast<unsigned>(levels_.size() - 1); }
  const Level& level(unsigned number) const { return levels_[number]; }
  const Level& leaves() const { return levels_.back(); }
  std::uint64_t roots() const { return levels_.front().nodes; }

  Address address_of(unsigned level, std::uint64_t index) const {
    return levels_[level].base + index * levels_[level].slot_bytes;
  }
  std::uint64_t number_of(unsigned level, std::uint64_t index) const {
    return levels_[level].first_number + index;
  }
  std::uint64_t leaf_at(Address address) const { return address >> leaf_shift_; }

  std::uint64_t arity(unsigned level) const { return std::uint64_t{1} << arity_shift(level); }
  // The index of the node that lies `levels` above a leaf.
  std::uint64_t ancestor(std::uint64_t leaf, unsigned levels = 1) const {
    const unsigned shift = levels_[depth() - levels].height_shift;
    return shift < 64 ? leaf >> shift : 0;
  }
  // For a node or leaf below level 0: its parent's index, and which of its children it is.
  std::uint64_t parent(unsigned level, std::uint64_t index) const {
    return index >> arity_shift(level - 1);
  }
  std::uint64_t position(unsigned level, std::uint64_t index) const {
    return index & (arity(level - 1) - 1);
  }

  std::uint64_t trailer_bytes() const { return trailer_bytes_; }
  std::uint64_t trailer_slot_bytes() const { return trailer_slot_bytes_; }
  Address trailer_of(std::uint64_t leaf) const { return data_bytes() + leaf * trailer_slot_bytes_; }

  std::uint64_t data_bytes() const { return leaves().nodes << leaf_shift_; }
  // What is appended lies after the tree, and starts as zeros.
  Address tree_end() const { return tree_end_; }
  void append(std::uint64_t bytes) { total_bytes_ += bytes; }
  std::uint64_t total_bytes() const { return total_bytes_; }

 private:
  unsigned arity_shift(unsigned level) const {
    return levels_[level].height_shift - levels_[level + 1].height_shift;
  }

  std::vector<Level> levels_;
  unsigned leaf_shift_;
  std::uint64_t trailer_bytes_;
  std::uint64_t trailer_slot_bytes_;
  Address tree_end_;
  std::uint64_t total_bytes_;
};

}  // namespace memgrove::protection
