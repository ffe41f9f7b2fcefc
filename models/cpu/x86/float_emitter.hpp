#pragma once

#include "cpu/isa/float_format.hpp"
#include "cpu/x86/assembler.hpp"

namespace memgrove::cpu::x86 {

// Translates one floating-point instruction. As in isa::FloatUnit, the host computes only what can
// raise no flag that is not set already. Every other case is delegated.
class FloatEmitter {
 public:
  // Dynamic rounding is known to be to nearest.
  FloatEmitter(Assembler& assembler, const isa::Instruction& instruction)
      : a_(assembler),
        instruction_(instruction),
        operation_(instruction.definition().operation),
        width_(instruction.definition().width),
        rounding_(static_cast<isa::Rounding>(instruction.rounding)) {}

  // False, with nothing emitted, for an operation or a rounding that has no translation.
  bool compute() {
    using enum isa::Operation;
    using Host = Xbyak::CodeGenerator;
    if (operation_ == to_int32 || operation_ == to_uint32 || operation_ == to_int64 ||
        operation_ == to_uint64) {
      return to_integer();
    }
    if (!rounds_to_nearest()) {
      return false;
    }
    switch (operation_) {
      case add:
        return binary(pick(&Host::vaddss, &Host::vaddsd));
      case subtract:
        return binary(pick(&Host::vsubss, &Host::vsubsd));
      case multiply:
        return binary(pick(&Host::vmulss, &Host::vmulsd));
      case divide:
        return binary(pick(&Host::vdivss, &Host::vdivsd));
      case square_root:
        return unary(pick(&Host::vsqrtss, &Host::vsqrtsd), width_);
      case from_other_format:
        return unary(pick(&Host::vcvtsd2ss, &Host::vcvtss2sd), width_ == 4 ? 8 : 4);
      case multiply_add:
        return fused(pick(&Host::vfmadd213ss, &Host::vfmadd213sd));
      case multiply_subtract:
        return fused(pick(&Host::vfmsub213ss, &Host::vfmsub213sd));
      // RISC-V negates the sum, and x86 only the product.
      case negated_multiply_add:
        return fused(pick(&Host::vfnmsub213ss, &Host::vfnmsub213sd));
      case negated_multiply_subtract:
        return fused(pick(&Host::vfnmadd213ss, &Host::vfnmadd213sd));
      case copy_sign:
      case copy_opposite_sign:
      case multiply_signs:
        return inject_sign();
      case equal:
        return compare(&Host::sete);
      case less:
        return compare(&Host::setb);
      case at_most:
        return compare(&Host::setbe);
      case from_int32:
      case from_uint32:
      case from_int64:
      case from_uint64:
        return from_integer();
      case from_bits:
        a_.mov(sized(a_.rax), a_.operand(instruction_.rs1, width_));
        assign_boxed(a_, instruction_.rd, width_);
        return true;
      case to_bits:
        a_.copy(a_.rax, instruction_.rs1);
        assign_integer(width_);
        return true;
      default:
        return false;
    }
  }

  // From rax. Uses rcx.
  static void assign_boxed(Assembler& a, isa::Register to, unsigned width) {
    if (width == 4) {
      a.mov(a.rcx, isa::Single::box_bits);
      a.or_(a.rax, a.rcx);
    }
    a.assign(to, a.rax);
  }

 private:
  template <typename Member>
  Member pick(Member for_single, Member for_double) const {
    return width_ == 4 ? for_single : for_double;
  }
  Xbyak::Reg sized(const Reg64& host) const { return host.changeBit(static_cast<int>(8 * width_)); }
  bool rounds_to_nearest() const {
    return rounding_ == isa::Rounding::nearest_even || rounding_ == isa::Rounding::dynamic;
  }

  // Checks the NaN box of a single.
  Xbyak::Address source(isa::Register number, unsigned width) {
    const Xbyak::RegExp place = a_.place_of(a_.guest.hart.registers[number]);
    if (width == 4) {
      a_.cmp(a_.dword[place + 4], ~0U);
      a_.delegate(if_unequal);
    }
    return a_.ptr[place];
  }
  void load(const Xbyak::Xmm& to, isa::Register from, unsigned width) {
    width == 4 ? a_.vmovss(to, source(from, 4)) : a_.vmovsd(to, source(from, 8));
  }

  void require_inexact() {
    a_.test(a_.byte[a_.place_of(a_.guest.hart.float_flags)], isa::flag::inexact);
    a_.delegate(if_equal);
  }

  void result_to_rax() { width_ == 4 ? a_.vmovd(a_.eax, a_.xmm0) : a_.vmovq(a_.rax, a_.xmm0); }

  // From xmm0, if it is finite and at least twice the least normal number.
  bool assign_ordinary() {
    result_to_rax();
    a_.lea(sized(a_.rcx), a_.ptr[a_.rax + a_.rax]);
    a_.shr(sized(a_.rcx), pick(isa::Single::fraction_bits, isa::Double::fraction_bits) + 1);
    a_.sub(a_.ecx, 2);
    a_.cmp(a_.ecx, pick(isa::Single::top_exponent, isa::Double::top_exponent) - 2);
    a_.delegate(if_not_below);
    assign_boxed(a_, instruction_.rd, width_);
    return true;
  }

  // From rax.
  void assign_integer(unsigned width) {
    if (width == 4) {
      a_.cdqe();
    }
    a_.assign(instruction_.rd, a_.rax);
  }

  bool unary(auto emit, unsigned source_width) {
    if (source_width >= width_) {
      require_inexact();
    }
    load(a_.xmm0, instruction_.rs1, source_width);
    (a_.*emit)(a_.xmm0, a_.xmm0, a_.xmm0);
    return assign_ordinary();
  }

  bool binary(auto emit) {
    require_inexact();
    load(a_.xmm0, instruction_.rs1, width_);
    (a_.*emit)(a_.xmm0, a_.xmm0, source(instruction_.rs2, width_));
    return assign_ordinary();
  }

  bool fused(auto emit) {
    require_inexact();
    load(a_.xmm0, instruction_.rs1, width_);
    load(a_.xmm1, instruction_.rs2, width_);
    (a_.*emit)(a_.xmm0, a_.xmm1, source(instruction_.rs3, width_));
    return assign_ordinary();
  }

  bool inject_sign() {
    const Xbyak::Reg value = sized(a_.rax);
    const Xbyak::Reg flip = sized(a_.rcx);
    a_.mov(value, source(instruction_.rs1, width_));
    // Otherwise it is fmv.
    if (operation_ != isa::Operation::copy_sign || instruction_.rs1 != instruction_.rs2) {
      a_.mov(flip, source(instruction_.rs2, width_));
      if (operation_ != isa::Operation::multiply_signs) {
        a_.xor_(flip, value);
      }
      if (operation_ == isa::Operation::copy_opposite_sign) {
        a_.not_(flip);
      }
      const int sign = static_cast<int>(flip.getBit()) - 1;
      a_.shr(flip, sign);
      a_.shl(flip, sign);
      a_.xor_(value, flip);
    }
    assign_boxed(a_, instruction_.rd, width_);
    return true;
  }

  bool compare(void (Xbyak::CodeGenerator::*set)(const Operand&)) {
    load(a_.xmm0, instruction_.rs1, width_);
    const Xbyak::Address other = source(instruction_.rs2, width_);
    width_ == 4 ? a_.vucomiss(a_.xmm0, other) : a_.vucomisd(a_.xmm0, other);
    a_.delegate(if_unordered);
    (a_.*set)(a_.al);
    a_.movzx(a_.eax, a_.al);
    a_.assign(instruction_.rd, a_.rax);
    return true;
  }

  // Every integer goes by way of a signed 64-bit one.
  bool from_integer() {
    using enum isa::Operation;
    const bool is_word = operation_ == from_int32 || operation_ == from_uint32;
    if (!is_word || width_ == 4) {
      require_inexact();
    }
    a_.copy(a_.rax, instruction_.rs1);
    if (operation_ == from_int32) {
      a_.cdqe();
    } else if (operation_ == from_uint32) {
      a_.mov(a_.eax, a_.eax);
    } else if (operation_ == from_uint64) {
      a_.test(a_.rax, a_.rax);
      a_.delegate(if_negative);
    }
    a_.vxorps(a_.xmm0, a_.xmm0, a_.xmm0);
    width_ == 4 ? a_.vcvtsi2ss(a_.xmm0, a_.xmm0, a_.rax) : a_.vcvtsi2sd(a_.xmm0, a_.xmm0, a_.rax);
    result_to_rax();
    assign_boxed(a_, instruction_.rd, width_);
    return true;
  }

  // The host answers a NaN or an overflow with the least 64-bit integer.
  bool to_integer() {
    using enum isa::Operation;
    if (!rounds_to_nearest() && rounding_ != isa::Rounding::toward_zero) {
      return false;
    }
    require_inexact();
    load(a_.xmm0, instruction_.rs1, width_);
    if (rounds_to_nearest()) {
      width_ == 4 ? a_.vcvtss2si(a_.rax, a_.xmm0) : a_.vcvtsd2si(a_.rax, a_.xmm0);
    } else {
      width_ == 4 ? a_.vcvttss2si(a_.rax, a_.xmm0) : a_.vcvttsd2si(a_.rax, a_.xmm0);
    }
    const bool is_word = operation_ == to_int32 || operation_ == to_uint32;
    if (is_word) {
      operation_ == to_int32 ? a_.movsxd(a_.rcx, a_.eax) : a_.mov(a_.ecx, a_.eax);
      a_.cmp(a_.rcx, a_.rax);
      a_.delegate(if_unequal);
    } else if (operation_ == to_int64) {
      a_.cmp(a_.rax, 1);
      a_.delegate(if_overflow);
    } else {
      a_.test(a_.rax, a_.rax);
      a_.delegate(if_negative);
    }
    assign_integer(is_word ? 4 : 8);
    return true;
  }

  Assembler& a_;
  const isa::Instruction& instruction_;
  isa::Operation operation_;
  unsigned width_;
  isa::Rounding rounding_;
};

}  // namespace memgrove::cpu::x86
