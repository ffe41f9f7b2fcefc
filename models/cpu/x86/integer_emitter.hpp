#pragma once

#include "cpu/isa/integer.hpp"
#include "cpu/x86/assembler.hpp"

namespace memgrove::cpu::x86 {

// Translates one instruction of the integer unit.
class IntegerEmitter {
 public:
  IntegerEmitter(Assembler& assembler, const isa::Instruction& instruction)
      : a_(assembler),
        instruction_(instruction),
        operation_(instruction.definition().operation),
        width_(instruction.definition().width),
        has_constant_(instruction.definition().kind == isa::Kind::integer &&
                      instruction.definition().layout.immediate != isa::Immediate::none),
        // The second operand has to outlast the copying of the first.
        result_(instruction.rd == instruction.rs2 ? a_.rax : a_.home_of(instruction.rd)) {}

  // False, with nothing emitted, for an operation that has no translation.
  bool compute() {
    using enum isa::Operation;
    switch (operation_) {
      case replace:
        a_.assign(instruction_.rd, isa::sign_extended(instruction_.immediate));
        return true;
      case add:
        sum();
        break;
      case subtract:
        combine([this](const auto& x, const auto& y) { a_.sub(x, y); });
        break;
      case bit_and:
        combine([this](const auto& x, const auto& y) { a_.and_(x, y); });
        break;
      case bit_or:
        combine([this](const auto& x, const auto& y) { a_.or_(x, y); });
        break;
      case bit_xor:
        combine([this](const auto& x, const auto& y) { a_.xor_(x, y); });
        break;
      case shift_left:
        shift(&Assembler::shl, &Assembler::shlx);
        break;
      case shift_right:
        shift(&Assembler::shr, &Assembler::shrx);
        break;
      case shift_right_signed:
        shift(&Assembler::sar, &Assembler::sarx);
        break;
      case less:
      case less_unsigned:
        compare();
        operation_ == less ? a_.setl(a_.al) : a_.setb(a_.al);
        a_.movzx(result_.cvt32(), a_.al);
        break;
      case multiply:
        a_.copy(result_, instruction_.rs1);
        a_.imul(result_, a_.operand(instruction_.rs2));
        break;
      case multiply_high:
      case multiply_high_unsigned:
        a_.copy(a_.rax, instruction_.rs1);
        operation_ == multiply_high ? a_.imul(second()) : a_.mul(second());
        result_ = a_.rdx;
        break;
      case divide:
      case divide_unsigned:
      case remainder:
      case remainder_unsigned:
        division(operation_ == divide || operation_ == remainder);
        result_ = operation_ == divide || operation_ == divide_unsigned ? a_.rax : a_.rdx;
        break;
      default:
        return false;
    }
    if (width_ == 4) {
      a_.movsxd(result_, result_.cvt32());
    }
    a_.assign(instruction_.rd, result_);
    return true;
  }

  // Returns the jump of a branch that is taken.
  Site branch() {
    using enum isa::Operation;
    compare();
    switch (operation_) {
      case equal:
        return a_.jump(if_equal);
      case not_equal:
        return a_.jump(if_unequal);
      case less:
        return a_.jump(if_less);
      case at_least:
        return a_.jump(if_not_less);
      case less_unsigned:
        return a_.jump(if_below);
      default:
        return a_.jump(if_not_below);
    }
  }

 private:
  using ConstantShift = void (Xbyak::CodeGenerator::*)(const Operand&, int);
  using VariableShift = void (Xbyak::CodeGenerator::*)(const Xbyak::Reg32e&, const Operand&,
                                                       const Xbyak::Reg32e&);

  Xbyak::Reg32e sized(const Reg64& host) const {
    return Xbyak::Reg32e(host.getIdx(), static_cast<int>(8 * width_));
  }
  const Operand& second() const { return a_.operand(instruction_.rs2, width_); }

  void with_second(const Operand& first, const auto& emit) {
    if (has_constant_ || instruction_.rs2 == isa::zero) {
      emit(first, static_cast<std::uint32_t>(has_constant_ ? instruction_.immediate : 0));
    } else {
      emit(first, second());
    }
  }

  void combine(const auto& emit) {
    a_.copy(result_, instruction_.rs1);
    with_second(sized(result_), emit);
  }

  void compare() {
    with_second(a_.read(instruction_.rs1, a_.rax),
                [this](const auto& x, const auto& y) { a_.cmp(x, y); });
  }

  // Also li and mv.
  void sum() {
    if (instruction_.rs1 == isa::zero && has_constant_) {
      a_.mov(result_, isa::sign_extended(instruction_.immediate));
    } else if (instruction_.rs1 == isa::zero) {
      a_.copy(result_, instruction_.rs2);
    } else if (has_constant_) {
      a_.add_offset(result_, instruction_.rs1, instruction_.immediate);
    } else {
      combine([this](const auto& x, const auto& y) { a_.add(x, y); });
    }
  }

  void shift(ConstantShift by_constant, VariableShift by_register) {
    if (has_constant_) {
      a_.copy(result_, instruction_.rs1);
      (a_.*by_constant)(sized(result_), instruction_.immediate);
    } else {
      const Reg64 count = a_.read(instruction_.rs2, a_.rcx);
      (a_.*by_register)(sized(result_), a_.operand(instruction_.rs1, width_), sized(count));
    }
  }

  // The host would trap on a divisor of 0, and may on -1.
  void division(bool is_signed) {
    const Reg64 divisor = a_.read(instruction_.rs2, a_.rcx);
    a_.lea(a_.rax, a_.ptr[divisor + 1]);
    a_.cmp(sized(a_.rax), 1);
    a_.delegate(if_not_above);
    a_.copy(a_.rax, instruction_.rs1);
    if (is_signed) {
      width_ == 4 ? a_.cdq() : a_.cqo();
      a_.idiv(sized(divisor));
    } else {
      a_.xor_(a_.edx, a_.edx);
      a_.div(sized(divisor));
    }
  }

  Assembler& a_;
  const isa::Instruction& instruction_;
  isa::Operation operation_;
  unsigned width_;
  bool has_constant_;
  Reg64 result_;
};

}  // namespace memgrove::cpu::x86
