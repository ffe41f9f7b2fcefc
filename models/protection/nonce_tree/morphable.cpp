#include "protection/nonce_tree/morphable.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "protection/nonce_tree/bit_fields.hpp"

namespace memgrove::protection::morphable {
namespace {

constexpr std::uint64_t half = arity / 2;
constexpr unsigned base_bits = 7;
constexpr unsigned compressed_major_bits = 57;
constexpr unsigned rebasing_major_bits = 49;
constexpr unsigned header_bits = 64;
constexpr unsigned compressed_minors_at = header_bits + arity;
constexpr unsigned compressed_minors_bits = 256;
constexpr unsigned widest_minor = 16;

// Where a minor lies. A zero that compression has left out has no width.
struct Place {
  std::uint64_t at = 0;
  unsigned width = 0;
};

bool is_rebasing(ConstBytes node) {
  return (node[0] & 1) != 0;
}

unsigned compressed_width(unsigned non_zero) {
  return non_zero <= 16 ? widest_minor : std::min(8U, compressed_minors_bits / non_zero);
}

Place place_of(ConstBytes node, std::uint64_t child) {
  if (is_rebasing(node)) {
    return {header_bits + child * rebasing_minor_bits, rebasing_minor_bits};
  }
  const std::array map{get_bits(node, header_bits, half), get_bits(node, header_bits + half, half)};
  const std::uint64_t own = map[child / half];
  if ((own >> child % half & 1) == 0) {
    return {};
  }
  const std::uint64_t before =
      std::popcount(own & ones(child % half)) + (child < half ? 0 : std::popcount(map[0]));
  const unsigned width = compressed_width(std::popcount(map[0]) + std::popcount(map[1]));
  return {compressed_minors_at + before * width, width};
}

// What the minors of one half are added to.
std::uint64_t origin_of(ConstBytes node, std::uint64_t side) {
  if (!is_rebasing(node)) {
    return get_bits(node, header_bits - compressed_major_bits, compressed_major_bits);
  }
  return get_bits(node, header_bits - rebasing_major_bits, rebasing_major_bits) << base_bits |
         get_bits(node, 1 + side * base_bits, base_bits);
}

// A node in the open, for the increments that do not fit in place.
class Unpacked {
 public:
  explicit Unpacked(ConstBytes node)
      : rebasing_(is_rebasing(node)), origins_{origin_of(node, 0), origin_of(node, 1)} {
    for (std::uint64_t child = 0; child < arity; ++child) {
      const auto [at, width] = place_of(node, child);
      minors_[child] = get_bits(node, at, width);
    }
  }

  // Returns how many counters changed.
  std::uint64_t increment(std::uint64_t child) {
    const std::uint64_t largest_used = std::ranges::max(minors_);
    ++minors_[child];
    if (rebasing_) {
      return rebase(child / half);
    }
    return morph_to_fit() ? 1 : reset(origins_[0] + largest_used + 1);
  }

  std::uint64_t highest_origin() const { return std::ranges::max(origins_); }

  void pack(Bytes node) const {
    std::ranges::fill(node.first((header_bits + arity * rebasing_minor_bits) / 8), 0);
    if (rebasing_) {
      set_bits(node, 0, header_bits,
               1 | (origins_[0] & ones(base_bits)) << 1 |
                   (origins_[1] & ones(base_bits)) << (1 + base_bits) |
                   origins_[0] >> base_bits << (header_bits - rebasing_major_bits));
    } else {
      set_bits(node, 0, header_bits, origins_[0] << (header_bits - compressed_major_bits));
      for (std::uint64_t child = 0; child < arity; ++child) {
        set_bits(node, header_bits + child, 1, minors_[child] != 0 ? 1 : 0);
      }
    }
    for (std::uint64_t child = 0; child < arity; ++child) {
      const auto [at, width] = place_of(node, child);
      set_bits(node, at, width, minors_[child]);
    }
  }

 private:
  // Takes the format for this many non-zero minors, and returns whether they fit in it.
  bool morph_to_fit() {
    const auto non_zero = static_cast<unsigned>(arity - std::ranges::count(minors_, 0));
    rebasing_ = non_zero > half;
    return std::ranges::max(minors_) <=
           ones(rebasing_ ? rebasing_minor_bits : compressed_width(non_zero));
  }

  // A minor of this half has just outgrown its bits.
  std::uint64_t rebase(std::uint64_t side) {
    const auto own = std::span(minors_).subspan(side * half, half);
    const auto [smallest, largest] = std::ranges::minmax(own);
    const std::uint64_t step = smallest > 0 ? smallest : largest;
    if ((origins_[side] & ones(base_bits)) + step > ones(base_bits)) {
      return reset(((origins_[side] >> base_bits) + 2) << base_bits);
    }
    origins_[side] += step;
    for (std::uint64_t& minor : own) {
      minor -= std::min(minor, step);
    }
    return smallest > 0 ? 1 : half;
  }

  std::uint64_t reset(std::uint64_t major) {
    rebasing_ = false;
    origins_.fill(major);
    minors_.fill(0);
    return arity;
  }

  bool rebasing_;
  std::array<std::uint64_t, 2> origins_;
  std::array<std::uint64_t, arity> minors_{};
};

}  // namespace

std::uint64_t value(ConstBytes node, std::uint64_t child) {
  const auto [at, width] = place_of(node, child);
  return origin_of(node, child / half) + get_bits(node, at, width);
}

std::uint64_t changed_by_increment(ConstBytes node, std::uint64_t child) {
  const auto [at, width] = place_of(node, child);
  return get_bits(node, at, width) < ones(width) ? 1 : Unpacked(node).increment(child);
}

bool increment(Bytes node, std::uint64_t child, unsigned counter_bits) {
  const auto [at, width] = place_of(node, child);
  if (const std::uint64_t minor = get_bits(node, at, width); minor < ones(width)) {
    set_bits(node, at, width, minor + 1);
    return true;
  }
  // Until the next reset of all counters, none gets further from the major than the widest minor.
  const std::uint64_t last_major =
      ones(std::min(counter_bits, rebasing_major_bits + base_bits)) - ones(widest_minor);
  Unpacked unpacked(node);
  if (unpacked.increment(child) == arity && unpacked.highest_origin() > last_major) {
    return false;
  }
  unpacked.pack(node);
  return true;
}

}  // namespace memgrove::protection::morphable
