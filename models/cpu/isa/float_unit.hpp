#pragma once

#include <bit>
#include <cfloat>
#include <cmath>
#include <functional>

#include "cpu/isa/integer.hpp"
#include "cpu/isa/soft_float.hpp"

namespace memgrove::isa {

// The floating-point operations, from the contents of registers to the contents of a register.
template <typename Format>
class FloatUnit {
 public:
  FloatUnit(Rounding rounding, std::uint32_t& flags) : rounding_(rounding), flags_(flags) {}

  template <Operation operation>
  [[gnu::always_inline]] std::uint64_t compute(std::uint64_t rs1, std::uint64_t rs2,
                                               std::uint64_t rs3) const {
    using enum Operation;
    constexpr Bits sign = Format::sign;
    const Bits a = Format::unbox(rs1);
    const Bits b = Format::unbox(rs2);
    const Bits c = Format::unbox(rs3);
    switch (operation) {
      case add:
        return arithmetic<&Soft::add>(std::plus(), a, b);
      case subtract:
        return arithmetic<&Soft::add>(std::plus(), a, b ^ sign);
      case multiply:
        return arithmetic<&Soft::multiply>(std::multiplies(), a, b);
      case divide:
        return arithmetic<&Soft::divide>(std::divides(), a, b);
      case square_root:
        return arithmetic<&Soft::square_root>([](Host x) { return std::sqrt(x); }, a);
      case multiply_add:
        return fused(a, b, c);
      case multiply_subtract:
        return fused(a, b, c ^ sign);
      case negated_multiply_add:
        return fused(a ^ sign, b, c ^ sign);
      case negated_multiply_subtract:
        return fused(a ^ sign, b, c);
      case copy_sign:
        return Format::box(Format::magnitude(a) | (b & sign));
      case copy_opposite_sign:
        return Format::box(Format::magnitude(a) | (~b & sign));
      case multiply_signs:
        return Format::box(a ^ (b & sign));
      case minimum:
        return Format::box(soft().minimum(a, b));
      case maximum:
        return Format::box(soft().maximum(a, b));
      case equal:
        return soft().equal(a, b);
      case less:
        return soft().less(a, b);
      case at_most:
        return soft().at_most(a, b);
      case classify:
        return Soft::classify(a);
      case from_other_format:
        return Format::box(soft().from_other_format(Soft::Other::unbox(rs1)));
      case from_int32:
        return from_integer<std::int32_t>(rs1);
      case from_uint32:
        return from_integer<std::uint32_t>(rs1);
      case from_int64:
        return from_integer<std::int64_t>(rs1);
      case from_uint64:
        return from_integer<std::uint64_t>(rs1);
      case from_bits:
        return Format::box(static_cast<Bits>(rs1));
      case to_int32:
        return to_integer<std::int32_t>(a);
      case to_uint32:
        return to_integer<std::uint32_t>(a);
      case to_int64:
        return to_integer<std::int64_t>(a);
      case to_uint64:
        return to_integer<std::uint64_t>(a);
      case to_bits:
      default:
        return sign_extended(static_cast<Bits>(rs1));
    }
  }

 private:
  using Bits = Format::Bits;
  using Host = Format::Host;
  using Soft = SoftFloat<Format>;

#if FLT_EVAL_METHOD == 0 && !defined(__FAST_MATH__)
  static constexpr bool host_is_ieee = std::numeric_limits<Host>::is_iec559;
#else
  static constexpr bool host_is_ieee = false;
#endif

  Soft soft() const { return {rounding_, flags_}; }

  // IEEE 754 fixes the host's result when it rounds to nearest, as it does by default. One that is
  // finite and above the least normal number raises nothing but inexact. So where that flag is
  // already set, the host's result is the whole answer.
  template <auto in_software, typename... Operands>
  std::uint64_t arithmetic(auto on_host, Operands... operands) const {
    if (host_is_ieee && rounding_ == Rounding::nearest_even && (flags_ & flag::inexact) != 0) {
      const auto result = std::bit_cast<Bits>(on_host(std::bit_cast<Host>(operands)...));
      const Bits magnitude = Format::magnitude(result);
      if (magnitude > Format::least_normal && magnitude < Format::infinity) [[likely]] {
        return Format::box(result);
      }
    }
    return Format::box((soft().*in_software)(operands...));
  }

  std::uint64_t fused(Bits a, Bits b, Bits c) const {
    return arithmetic<&Soft::multiply_add>([](Host x, Host y, Host z) { return std::fma(x, y, z); },
                                           a, b, c);
  }

  template <typename Integer>
  std::uint64_t from_integer(std::uint64_t held) const {
    return Format::box(soft().from_integer(static_cast<Integer>(held)));
  }

  template <typename Integer>
  std::uint64_t to_integer(Bits a) const {
    using Limits = std::numeric_limits<Integer>;
    return sign_extended(static_cast<Integer>(soft().to_integer(a, Limits::min(), Limits::max())));
  }

  Rounding rounding_;
  std::uint32_t& flags_;
};

}  // namespace memgrove::isa
