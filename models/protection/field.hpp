#pragma once

#include <array>
#include <vector>

#include "protection/design.hpp"

namespace memgrove::protection {

// Bits of memory that a read depends on. Where they lie is no secret.
struct Field {
  enum class Kind { data, tag, counter, key, mask, hash };
  static constexpr std::array names{"data", "tag", "counter", "key", "mask", "hash"};

  Kind kind;
  // Of the node or leaf that holds it.
  unsigned level;
  // Bit b of the byte at address a is bit 8a + b.
  std::uint64_t first_bit;
  std::uint64_t bits;
};

class Fields : public std::vector<Field> {
 public:
  // A leaf's data and trailer.
  Fields(const Design& design, std::uint64_t leaf) {
    const Layout& layout = design.layout;
    const unsigned depth = layout.depth();
    const std::uint64_t masks = design.mask_bytes(depth);
    add_bytes(Field::Kind::data, depth, layout.address_of(depth, leaf), layout.leaves().node_bytes);
    add_bytes(Field::Kind::mask, depth, layout.trailer_of(leaf), masks);
    add_bytes(Field::Kind::tag, depth, layout.trailer_of(leaf) + masks,
              layout.trailer_bytes() - masks);
  }

  // Empty fields are left out.
  void add_bits(Field::Kind kind, unsigned level, std::uint64_t first_bit, std::uint64_t bits) {
    if (bits > 0) {
      push_back({kind, level, first_bit, bits});
    }
  }
  void add_bytes(Field::Kind kind, unsigned level, Address address, std::uint64_t bytes) {
    add_bits(kind, level, 8 * address, 8 * bytes);
  }
};

}  // namespace memgrove::protection
