#pragma once

#include <type_traits>

#include "cpu/isa/float_format.hpp"

namespace memgrove::isa {

// IEEE 754 arithmetic on integers alone, with RISC-V's choices: every NaN result is the canonical
// one, tininess is detected after rounding, and conversions to integers saturate.
template <typename Format>
class SoftFloat {
 public:
  using Bits = Format::Bits;
  using Other = std::conditional_t<std::is_same_v<Format, Single>, Double, Single>;

  // Exceptions accrue in `flags`.
  SoftFloat(Rounding rounding, std::uint32_t& flags) : rounding_(rounding), flags_(flags) {}

  Bits add(Bits a, Bits b) const;
  Bits multiply(Bits a, Bits b) const;
  Bits multiply_add(Bits a, Bits b, Bits c) const;
  Bits divide(Bits a, Bits b) const;
  Bits square_root(Bits a) const;

  Bits from_other_format(Other::Bits a) const;
  Bits from_integer(__int128_t value) const;
  // The low 64 bits of the result, which lies in [least, most].
  std::uint64_t to_integer(Bits a, std::int64_t least, std::uint64_t most) const;

  Bits minimum(Bits a, Bits b) const { return pick(a, b, Format::rank(a) < Format::rank(b)); }
  Bits maximum(Bits a, Bits b) const { return pick(a, b, Format::rank(a) > Format::rank(b)); }

  bool equal(Bits a, Bits b) const { return !any_nan(a, b) && same_number(a, b); }
  bool less(Bits a, Bits b) const {
    return ordered(a, b) && Format::rank(a) < Format::rank(b) && !same_number(a, b);
  }
  bool at_most(Bits a, Bits b) const {
    return ordered(a, b) && (Format::rank(a) < Format::rank(b) || same_number(a, b));
  }

  // The mask of fclass.
  static std::uint64_t classify(Bits a);

 private:
  static bool same_number(Bits a, Bits b) { return a == b || Format::is_zero(a | b); }

  // Raises invalid for a signalling NaN.
  template <typename... Operands>
  bool any_nan(Operands... operands) const {
    if (!(Format::is_nan(operands) || ...)) [[likely]] {
      return false;
    }
    flags_ |= (Format::is_signalling(operands) || ...) ? flag::invalid : 0;
    return true;
  }

  // Raises invalid for any NaN.
  bool ordered(Bits a, Bits b) const {
    if (any_nan(a, b)) {
      flags_ |= flag::invalid;
      return false;
    }
    return true;
  }

  Bits pick(Bits a, Bits b, bool prefer_a) const;
  Bits invalid() const;

  Rounding rounding_;
  std::uint32_t& flags_;
};

}  // namespace memgrove::isa
