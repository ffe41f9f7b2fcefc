// Every 32-bit instruction of RV64GC in user mode, with Zicbom. Encodings follow "The RISC-V
// Instruction Set Manual, Volume I: Unprivileged Architecture".
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "cpu/isa/definition.hpp"

namespace memgrove::isa {

inline constexpr auto instruction_set = [] {
  using namespace layouts;
  using enum Kind;
  using enum Operation;
  return std::to_array<Definition>({
      {"illegal", 0x00000000, bare, system, illegal},
      // The marks of a region of interest. They are slti to x0, a HINT that the manual leaves for
      // custom use, and come before slti because the first row that matches counts.
      {"roi.begin", 0x4d002013, bare, system, begin_region},
      {"roi.end", 0x4d102013, bare, system, end_region},
      // RV64I
      {"lui", 0x00000037, upper, integer, replace},
      {"auipc", 0x00000017, upper, add_to_pc},
      {"jal", 0x0000006f, far, jump},
      {"jalr", 0x00000067, constant, jump_register},
      {"beq", 0x00000063, near, branch, equal},
      {"bne", 0x00001063, near, branch, not_equal},
      {"blt", 0x00004063, near, branch, less},
      {"bge", 0x00005063, near, branch, at_least},
      {"bltu", 0x00006063, near, branch, less_unsigned},
      {"bgeu", 0x00007063, near, branch, at_least_unsigned},
      {"lb", 0x00000003, constant, load, replace, 1},
      {"lh", 0x00001003, constant, load, replace, 2},
      {"lw", 0x00002003, constant, load, replace, 4},
      {"ld", 0x00003003, constant, load, replace},
      {"lbu", 0x00004003, constant, load_unsigned, replace, 1},
      {"lhu", 0x00005003, constant, load_unsigned, replace, 2},
      {"lwu", 0x00006003, constant, load_unsigned, replace, 4},
      {"sb", 0x00000023, store_x, store, replace, 1},
      {"sh", 0x00001023, store_x, store, replace, 2},
      {"sw", 0x00002023, store_x, store, replace, 4},
      {"sd", 0x00003023, store_x, store, replace},
      {"addi", 0x00000013, constant, integer, add},
      {"slli", 0x00001013, shift6, integer, shift_left},
      {"slti", 0x00002013, constant, integer, less},
      {"sltiu", 0x00003013, constant, integer, less_unsigned},
      {"xori", 0x00004013, constant, integer, bit_xor},
      {"srli", 0x00005013, shift6, integer, shift_right},
      {"srai", 0x40005013, shift6, integer, shift_right_signed},
      {"ori", 0x00006013, constant, integer, bit_or},
      {"andi", 0x00007013, constant, integer, bit_and},
      {"add", 0x00000033, registers, integer, add},
      {"sub", 0x40000033, registers, integer, subtract},
      {"sll", 0x00001033, registers, integer, shift_left},
      {"slt", 0x00002033, registers, integer, less},
      {"sltu", 0x00003033, registers, integer, less_unsigned},
      {"xor", 0x00004033, registers, integer, bit_xor},
      {"srl", 0x00005033, registers, integer, shift_right},
      {"sra", 0x40005033, registers, integer, shift_right_signed},
      {"or", 0x00006033, registers, integer, bit_or},
      {"and", 0x00007033, registers, integer, bit_and},
      {"addiw", 0x0000001b, constant, integer, add, 4},
      {"slliw", 0x0000101b, shift5, integer, shift_left, 4},
      {"srliw", 0x0000501b, shift5, integer, shift_right, 4},
      {"sraiw", 0x4000501b, shift5, integer, shift_right_signed, 4},
      {"addw", 0x0000003b, registers, integer, add, 4},
      {"subw", 0x4000003b, registers, integer, subtract, 4},
      {"sllw", 0x0000103b, registers, integer, shift_left, 4},
      {"srlw", 0x0000503b, registers, integer, shift_right, 4},
      {"sraw", 0x4000503b, registers, integer, shift_right_signed, 4},
      {"fence", 0x0000000f, ordering, system, fence},
      {"ecall", 0x00000073, bare, system, system_call},
      {"ebreak", 0x00100073, bare, system, breakpoint},
      // M
      {"mul", 0x02000033, registers, integer, multiply},
      {"mulh", 0x02001033, registers, integer, multiply_high},
      {"mulhsu", 0x02002033, registers, integer, multiply_high_mixed},
      {"mulhu", 0x02003033, registers, integer, multiply_high_unsigned},
      {"div", 0x02004033, registers, integer, divide},
      {"divu", 0x02005033, registers, integer, divide_unsigned},
      {"rem", 0x02006033, registers, integer, remainder},
      {"remu", 0x02007033, registers, integer, remainder_unsigned},
      {"mulw", 0x0200003b, registers, integer, multiply, 4},
      {"divw", 0x0200403b, registers, integer, divide, 4},
      {"divuw", 0x0200503b, registers, integer, divide_unsigned, 4},
      {"remw", 0x0200603b, registers, integer, remainder, 4},
      {"remuw", 0x0200703b, registers, integer, remainder_unsigned, 4},
      // A
      {"lr.w", 0x1000202f, reserve, load_reserved, replace, 4},
      {"sc.w", 0x1800202f, exchange, store_conditional, replace, 4},
      {"amoswap.w", 0x0800202f, exchange, atomic, replace, 4},
      {"amoadd.w", 0x0000202f, exchange, atomic, add, 4},
      {"amoxor.w", 0x2000202f, exchange, atomic, bit_xor, 4},
      {"amoand.w", 0x6000202f, exchange, atomic, bit_and, 4},
      {"amoor.w", 0x4000202f, exchange, atomic, bit_or, 4},
      {"amomin.w", 0x8000202f, exchange, atomic, minimum, 4},
      {"amomax.w", 0xa000202f, exchange, atomic, maximum, 4},
      {"amominu.w", 0xc000202f, exchange, atomic, minimum_unsigned, 4},
      {"amomaxu.w", 0xe000202f, exchange, atomic, maximum_unsigned, 4},
      {"lr.d", 0x1000302f, reserve, load_reserved, replace},
      {"sc.d", 0x1800302f, exchange, store_conditional, replace},
      {"amoswap.d", 0x0800302f, exchange, atomic, replace},
      {"amoadd.d", 0x0000302f, exchange, atomic, add},
      {"amoxor.d", 0x2000302f, exchange, atomic, bit_xor},
      {"amoand.d", 0x6000302f, exchange, atomic, bit_and},
      {"amoor.d", 0x4000302f, exchange, atomic, bit_or},
      {"amomin.d", 0x8000302f, exchange, atomic, minimum},
      {"amomax.d", 0xa000302f, exchange, atomic, maximum},
      {"amominu.d", 0xc000302f, exchange, atomic, minimum_unsigned},
      {"amomaxu.d", 0xe000302f, exchange, atomic, maximum_unsigned},
      // F
      {"flw", 0x00002007, load_f, load, replace, 4},
      {"fsw", 0x00002027, store_f, store, replace, 4},
      {"fmadd.s", 0x00000043, round3, floating, multiply_add, 4},
      {"fmsub.s", 0x00000047, round3, floating, multiply_subtract, 4},
      {"fnmsub.s", 0x0000004b, round3, floating, negated_multiply_subtract, 4},
      {"fnmadd.s", 0x0000004f, round3, floating, negated_multiply_add, 4},
      {"fadd.s", 0x00000053, round2, floating, add, 4},
      {"fsub.s", 0x08000053, round2, floating, subtract, 4},
      {"fmul.s", 0x10000053, round2, floating, multiply, 4},
      {"fdiv.s", 0x18000053, round2, floating, divide, 4},
      {"fsqrt.s", 0x58000053, round1, floating, square_root, 4},
      {"fsgnj.s", 0x20000053, exact2, floating, copy_sign, 4},
      {"fsgnjn.s", 0x20001053, exact2, floating, copy_opposite_sign, 4},
      {"fsgnjx.s", 0x20002053, exact2, floating, multiply_signs, 4},
      {"fmin.s", 0x28000053, exact2, floating, minimum, 4},
      {"fmax.s", 0x28001053, exact2, floating, maximum, 4},
      {"fle.s", 0xa0000053, compare, floating, at_most, 4},
      {"flt.s", 0xa0001053, compare, floating, less, 4},
      {"feq.s", 0xa0002053, compare, floating, equal, 4},
      {"fclass.s", 0xe0001053, exact_to_x, floating, classify, 4},
      {"fcvt.s.d", 0x40100053, round1, floating, from_other_format, 4},
      {"fcvt.w.s", 0xc0000053, round_to_x, floating, to_int32, 4},
      {"fcvt.wu.s", 0xc0100053, round_to_x, floating, to_uint32, 4},
      {"fcvt.l.s", 0xc0200053, round_to_x, floating, to_int64, 4},
      {"fcvt.lu.s", 0xc0300053, round_to_x, floating, to_uint64, 4},
      {"fcvt.s.w", 0xd0000053, round_to_f, floating, from_int32, 4},
      {"fcvt.s.wu", 0xd0100053, round_to_f, floating, from_uint32, 4},
      {"fcvt.s.l", 0xd0200053, round_to_f, floating, from_int64, 4},
      {"fcvt.s.lu", 0xd0300053, round_to_f, floating, from_uint64, 4},
      {"fmv.x.w", 0xe0000053, exact_to_x, floating, to_bits, 4},
      {"fmv.w.x", 0xf0000053, exact_to_f, floating, from_bits, 4},
      // D
      {"fld", 0x00003007, load_f, load, replace},
      {"fsd", 0x00003027, store_f, store, replace},
      {"fmadd.d", 0x02000043, round3, floating, multiply_add},
      {"fmsub.d", 0x02000047, round3, floating, multiply_subtract},
      {"fnmsub.d", 0x0200004b, round3, floating, negated_multiply_subtract},
      {"fnmadd.d", 0x0200004f, round3, floating, negated_multiply_add},
      {"fadd.d", 0x02000053, round2, floating, add},
      {"fsub.d", 0x0a000053, round2, floating, subtract},
      {"fmul.d", 0x12000053, round2, floating, multiply},
      {"fdiv.d", 0x1a000053, round2, floating, divide},
      {"fsqrt.d", 0x5a000053, round1, floating, square_root},
      {"fsgnj.d", 0x22000053, exact2, floating, copy_sign},
      {"fsgnjn.d", 0x22001053, exact2, floating, copy_opposite_sign},
      {"fsgnjx.d", 0x22002053, exact2, floating, multiply_signs},
      {"fmin.d", 0x2a000053, exact2, floating, minimum},
      {"fmax.d", 0x2a001053, exact2, floating, maximum},
      {"fle.d", 0xa2000053, compare, floating, at_most},
      {"flt.d", 0xa2001053, compare, floating, less},
      {"feq.d", 0xa2002053, compare, floating, equal},
      {"fclass.d", 0xe2001053, exact_to_x, floating, classify},
      {"fcvt.d.s", 0x42000053, round1, floating, from_other_format},
      {"fcvt.w.d", 0xc2000053, round_to_x, floating, to_int32},
      {"fcvt.wu.d", 0xc2100053, round_to_x, floating, to_uint32},
      {"fcvt.l.d", 0xc2200053, round_to_x, floating, to_int64},
      {"fcvt.lu.d", 0xc2300053, round_to_x, floating, to_uint64},
      {"fcvt.d.w", 0xd2000053, round_to_f, floating, from_int32},
      {"fcvt.d.wu", 0xd2100053, round_to_f, floating, from_uint32},
      {"fcvt.d.l", 0xd2200053, round_to_f, floating, from_int64},
      {"fcvt.d.lu", 0xd2300053, round_to_f, floating, from_uint64},
      {"fmv.x.d", 0xe2000053, exact_to_x, floating, to_bits},
      {"fmv.d.x", 0xf2000053, exact_to_f, floating, from_bits},
      // Zicsr, on fflags, frm and fcsr
      {"csrrw", 0x00001073, csr, float_control, replace},
      {"csrrs", 0x00002073, csr, float_control, bit_or},
      {"csrrc", 0x00003073, csr, float_control, bit_clear},
      {"csrrwi", 0x00005073, csr_constant, float_control, replace},
      {"csrrsi", 0x00006073, csr_constant, float_control, bit_or},
      {"csrrci", 0x00007073, csr_constant, float_control, bit_clear},
      // Zicntr
      {"rdcycle", 0xc0002073, counter, system, read_cycles},
      {"rdtime", 0xc0102073, counter, system, read_time},
      {"rdinstret", 0xc0202073, counter, system, read_retired},
      // Zifencei
      {"fence.i", 0x0000100f, ordering, system, fence_instructions},
      // Zicbom. An invalidation may write the line back first, and here it does.
      {"cbo.inval", 0x0000200f, line, system, flush_line},
      {"cbo.clean", 0x0010200f, line, system, clean_line},
      {"cbo.flush", 0x0020200f, line, system, flush_line},
  });
}();

// An index into instruction_set.
using Opcode = std::uint8_t;
static_assert(std::in_range<Opcode>(instruction_set.size()));

consteval Opcode opcode_of(std::string_view name) {
  Opcode opcode = 0;
  while (instruction_set.at(opcode).name != name) {
    ++opcode;
  }
  return opcode;
}

// An array, indexed by opcode, of what `make.operator()<opcode>()` returns.
constexpr auto tabulate_opcodes(auto make) {
  return [make]<std::size_t... opcodes>(std::index_sequence<opcodes...>) {
    return std::array{make.template operator()<opcodes>()...};
  }(std::make_index_sequence<instruction_set.size()>());
}

}  // namespace memgrove::isa
