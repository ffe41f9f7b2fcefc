#include "cpu/isa/soft_float.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace memgrove::isa {
namespace {

using Wide = __uint128_t;

// A finite number, significand * 2^exponent. Where bits were lost, the lowest is set: this
// "sticky" bit lies far enough below the precision of any format for rounding to come out right.
struct Number {
  bool negative;
  int exponent;
  Wide significand;
};

int width_of(Wide value) {
  const auto high = static_cast<std::uint64_t>(value >> 64);
  return high != 0 ? 128 - std::countl_zero(high)
                   : 64 - std::countl_zero(static_cast<std::uint64_t>(value));
}

template <typename Word>
Word shift_right_sticky(Word value, int distance) {
  if (std::cmp_greater_equal(distance, 8 * sizeof(Word))) {
    return value != 0;
  }
  const Word kept = value >> distance;
  return kept | (kept << distance != value);
}

// Gives a nonzero number a significand of exactly `width` bits.
Number with_width(const Number& number, int width) {
  const int excess = width_of(number.significand) - width;
  return {
      number.negative, number.exponent + excess,
      excess > 0 ? shift_right_sticky(number.significand, excess) : number.significand << -excess};
}

template <typename Format>
Number unpack(typename Format::Bits a) {
  const auto biased = static_cast<int>(Format::magnitude(a) >> Format::fraction_bits);
  return {Format::is_negative(a), std::max(biased, 1) - Format::bias - Format::fraction_bits,
          a % Format::least_normal + (biased == 0 ? 0 : Format::least_normal)};
}

// Drops the low `extra` bits of a magnitude, which has room for a carry.
template <typename Word>
Word round_off(Word magnitude, int extra, bool negative, Rounding rounding) {
  const Word half = Word{1} << (extra - 1);
  Word increment = 0;
  if (rounding == Rounding::nearest_even) {
    increment = half - 1 + (magnitude >> extra & 1);
  } else if (rounding == Rounding::nearest_away) {
    increment = half;
  } else if (rounding == (negative ? Rounding::down : Rounding::up)) {
    increment = 2 * half - 1;
  }
  return (magnitude + increment) >> extra;
}

template <typename Format>
Format::Bits pack(const Number& exact, Rounding rounding, std::uint32_t& flags) {
  const typename Format::Bits sign = exact.negative ? Format::sign : 0;
  if (exact.significand == 0) {
    return sign;
  }
  constexpr int top_bit = 62;
  constexpr int extra = top_bit - Format::fraction_bits;
  const auto rounded = [&](std::uint64_t value) {
    return round_off(value, extra, exact.negative, rounding);
  };
  const Number number = with_width(exact, top_bit + 1);
  auto significand = static_cast<std::uint64_t>(number.significand);
  const int biased = number.exponent + top_bit + Format::bias;

  bool tiny = false;
  if (biased < 1) {
    tiny = biased < 0 || rounded(significand) < 2 * Format::least_normal;
    significand = shift_right_sticky(significand, 1 - biased);
  }
  if (significand % (std::uint64_t{1} << extra) != 0) {
    flags |= flag::inexact | (tiny ? flag::underflow : 0);
  }
  // The leading one, and any carry out of the rounding, add themselves to the exponent.
  const std::uint64_t exponent = std::clamp(biased, 1, Format::top_exponent) - 1;
  const std::uint64_t magnitude = (exponent << Format::fraction_bits) + rounded(significand);
  if (magnitude >= Format::infinity) {
    flags |= flag::overflow | flag::inexact;
    const bool rounds_outward = round_off(3U, 2, exact.negative, rounding) != 0;
    return sign | (rounds_outward ? Format::infinity : Format::infinity - 1);
  }
  return sign | magnitude;
}

Number product(const Number& a, const Number& b) {
  return {a.negative != b.negative, a.exponent + b.exponent, a.significand * b.significand};
}

Number sum(Number a, Number b, Rounding rounding) {
  const bool subtract = a.negative != b.negative;
  if (a.significand == 0) {
    a = b;
  } else if (b.significand != 0) {
    // This is wider than any product, so terms that are close enough to cancel lose no bits.
    constexpr int width = 126;
    a = with_width(a, width);
    b = with_width(b, width);
    if (std::pair(a.exponent, a.significand) < std::pair(b.exponent, b.significand)) {
      std::swap(a, b);
    }
    const Wide aligned = shift_right_sticky(b.significand, a.exponent - b.exponent);
    a.significand = subtract ? a.significand - aligned : a.significand + aligned;
  }
  if (subtract && a.significand == 0) {
    a.negative = rounding == Rounding::down;
  }
  return a;
}

// `b` is not zero.
Number quotient(Number a, const Number& b) {
  a = with_width(a, 63 + width_of(b.significand));
  const Wide whole = a.significand / b.significand;
  return {a.negative != b.negative, a.exponent - b.exponent,
          whole | (whole * b.significand != a.significand)};
}

// `a` is positive.
Number root(Number a) {
  a = with_width(a, 119);
  if (a.exponent % 2 != 0) {
    a = with_width(a, 120);
  }
  std::uint64_t whole = 0;
  for (std::uint64_t bit = std::uint64_t{1} << 59; bit != 0; bit >>= 1) {
    const std::uint64_t trial = whole | bit;
    whole = Wide{trial} * trial <= a.significand ? trial : whole;
  }
  return {false, a.exponent / 2, whole | (Wide{whole} * whole != a.significand)};
}

template <typename Format>
bool is_infinity_times_zero(typename Format::Bits a, typename Format::Bits b) {
  return (Format::is_infinite(a) && Format::is_zero(b)) ||
         (Format::is_zero(a) && Format::is_infinite(b));
}

}  // namespace

template <typename Format>
[[gnu::flatten]] auto SoftFloat<Format>::add(Bits a, Bits b) const -> Bits {
  if (any_nan(a, b)) {
    return Format::canonical_nan;
  }
  if (Format::is_infinite(a)) {
    return (a ^ b) == Format::sign ? invalid() : a;
  }
  if (Format::is_infinite(b)) {
    return b;
  }
  return pack<Format>(sum(unpack<Format>(a), unpack<Format>(b), rounding_), rounding_, flags_);
}

template <typename Format>
[[gnu::flatten]] auto SoftFloat<Format>::multiply(Bits a, Bits b) const -> Bits {
  if (any_nan(a, b)) {
    return Format::canonical_nan;
  }
  if (is_infinity_times_zero<Format>(a, b)) {
    return invalid();
  }
  if (Format::is_infinite(a) || Format::is_infinite(b)) {
    return ((a ^ b) & Format::sign) | Format::infinity;
  }
  return pack<Format>(product(unpack<Format>(a), unpack<Format>(b)), rounding_, flags_);
}

template <typename Format>
[[gnu::flatten]] auto SoftFloat<Format>::multiply_add(Bits a, Bits b, Bits c) const -> Bits {
  // This comes first because it is invalid even when `c` is a quiet NaN.
  if (is_infinity_times_zero<Format>(a, b)) {
    return invalid();
  }
  if (any_nan(a, b, c)) {
    return Format::canonical_nan;
  }
  if (Format::is_infinite(a) || Format::is_infinite(b)) {
    return add(multiply(a, b), c);
  }
  if (Format::is_infinite(c)) {
    return c;
  }
  const Number exact = product(unpack<Format>(a), unpack<Format>(b));
  return pack<Format>(sum(exact, unpack<Format>(c), rounding_), rounding_, flags_);
}

template <typename Format>
auto SoftFloat<Format>::divide(Bits a, Bits b) const -> Bits {
  if (any_nan(a, b)) {
    return Format::canonical_nan;
  }
  const Bits sign = (a ^ b) & Format::sign;
  if (Format::is_infinite(a)) {
    return Format::is_infinite(b) ? invalid() : sign | Format::infinity;
  }
  if (Format::is_zero(a)) {
    return Format::is_zero(b) ? invalid() : sign;
  }
  if (Format::is_infinite(b)) {
    return sign;
  }
  if (Format::is_zero(b)) {
    flags_ |= flag::divide_by_zero;
    return sign | Format::infinity;
  }
  return pack<Format>(quotient(unpack<Format>(a), unpack<Format>(b)), rounding_, flags_);
}

template <typename Format>
auto SoftFloat<Format>::square_root(Bits a) const -> Bits {
  if (any_nan(a)) {
    return Format::canonical_nan;
  }
  if (Format::is_zero(a) || a == Format::infinity) {
    return a;
  }
  return Format::is_negative(a) ? invalid()
                                : pack<Format>(root(unpack<Format>(a)), rounding_, flags_);
}

template <typename Format>
[[gnu::flatten]] auto SoftFloat<Format>::from_other_format(Other::Bits a) const -> Bits {
  if (Other::is_nan(a)) {
    return Other::is_signalling(a) ? invalid() : Format::canonical_nan;
  }
  if (Other::is_infinite(a)) {
    return (Other::is_negative(a) ? Format::sign : 0) | Format::infinity;
  }
  return pack<Format>(unpack<Other>(a), rounding_, flags_);
}

template <typename Format>
[[gnu::flatten]] auto SoftFloat<Format>::from_integer(__int128_t value) const -> Bits {
  return pack<Format>({value < 0, 0, static_cast<Wide>(value < 0 ? -value : value)}, rounding_,
                      flags_);
}

template <typename Format>
std::uint64_t SoftFloat<Format>::to_integer(Bits a, std::int64_t least, std::uint64_t most) const {
  const auto [negative, exponent, significand] = unpack<Format>(a);
  // Infinities and NaNs unpack as huge numbers, and all from 2^64 up are equally out of range.
  const Wide quarters = exponent < 0 ? shift_right_sticky(significand << 2, -exponent)
                                     : significand << (2 + std::min(exponent, 64));
  const auto magnitude = static_cast<__int128_t>(round_off(quarters, 2, negative, rounding_));
  const __int128_t value = negative && !Format::is_nan(a) ? -magnitude : magnitude;
  const __int128_t saturated = std::clamp<__int128_t>(value, least, most);
  if (saturated != value) {
    flags_ |= flag::invalid;
  } else if (quarters % 4 != 0) {
    flags_ |= flag::inexact;
  }
  return static_cast<std::uint64_t>(saturated);
}

template <typename Format>
std::uint64_t SoftFloat<Format>::classify(Bits a) {
  if (Format::is_nan(a)) {
    return Format::is_signalling(a) ? 0x100 : 0x200;
  }
  // Bits 0 to 7 run from minus infinity, through the two zeros, to plus infinity.
  const Bits magnitude = Format::magnitude(a);
  const int from_zero =
      (magnitude > 0) + (magnitude >= Format::least_normal) + (magnitude == Format::infinity);
  return Format::is_negative(a) ? 0x8U >> from_zero : 0x10U << from_zero;
}

template <typename Format>
auto SoftFloat<Format>::pick(Bits a, Bits b, bool prefer_a) const -> Bits {
  if (!any_nan(a, b)) {
    return prefer_a ? a : b;
  }
  if (!Format::is_nan(a)) {
    return a;
  }
  return Format::is_nan(b) ? Format::canonical_nan : b;
}

template <typename Format>
auto SoftFloat<Format>::invalid() const -> Bits {
  flags_ |= flag::invalid;
  return Format::canonical_nan;
}

template class SoftFloat<Single>;
template class SoftFloat<Double>;

}  // namespace memgrove::isa
