#pragma once

#include <xbyak/xbyak.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/errors.hpp"
#include "cpu/host_code.hpp"

namespace memgrove::cpu::x86 {

using Xbyak::Operand;
using Xbyak::Reg64;

using Condition = void (Xbyak::CodeGenerator::*)(const void*);
inline constexpr Condition if_equal = &Xbyak::CodeGenerator::je;
inline constexpr Condition if_unequal = &Xbyak::CodeGenerator::jne;
inline constexpr Condition if_less = &Xbyak::CodeGenerator::jl;
inline constexpr Condition if_not_less = &Xbyak::CodeGenerator::jge;
inline constexpr Condition if_below = &Xbyak::CodeGenerator::jb;
inline constexpr Condition if_not_below = &Xbyak::CodeGenerator::jae;
inline constexpr Condition if_above = &Xbyak::CodeGenerator::ja;
inline constexpr Condition if_not_above = &Xbyak::CodeGenerator::jbe;
inline constexpr Condition if_negative = &Xbyak::CodeGenerator::js;
inline constexpr Condition if_overflow = &Xbyak::CodeGenerator::jo;
inline constexpr Condition if_unordered = &Xbyak::CodeGenerator::jp;

// A jump that can be aimed later, as the offset of its end in the buffer.
using Site = std::size_t;

template <typename Pointer>
std::uintptr_t address_of(Pointer* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

// The buffer of host code, and where that code keeps the guest's state.
//
//                  with no window            with a window
//   rax rcx rdx    scratch                   scratch
//   rbp, r15       the hart, the budget      the same
//   r14            the data cache's uses     see WindowEmitter
//   the others     guest registers           scratch, or see WindowEmitter
class Assembler : public Xbyak::CodeGenerator {
 public:
  Assembler(const HostCode::Guest& state, std::size_t bytes)
      : CodeGenerator(bytes, Xbyak::DontSetProtectRWE), guest(state) {
    for (const std::uint64_t& held : guest.hart.registers) {
      words_.push_back(dword[place_of(held)]);
      doublewords_.push_back(qword[place_of(held)]);
    }
    if (guest.window == nullptr) {
      // s0, s1 and a0 to a6, which compilers use most.
      const std::array hosts{rbx, rsi, rdi, r8, r9, r10, r11, r12, r13};
      for (isa::Register next = 8; const Reg64& host : hosts) {
        pins_[next++] = {host.cvt32(), host};
      }
    }
  }

  // No page is writable and executable at once.
  void write(std::size_t from, std::size_t bytes, const auto& change) {
    allow(from, bytes, PROTECT_RW);
    change();
    allow(from, bytes, PROTECT_RE);
  }

  // It puts all of x0 to x31 within a displacement of one byte.
  std::uintptr_t hart_base() const { return address_of(&guest.hart.registers[16]); }
  // For a member of the hart, the code cache or the shortcuts.
  Xbyak::RegExp place_of(const auto& member) const {
    return rbp + (address_of(&member) - hart_base());
  }

  bool is_pinned(isa::Register number) const { return pins_[number].has_value(); }
  // The low 4 or all 8 bytes of a guest register.
  const Operand& operand(isa::Register number, unsigned width = 8) const {
    if (is_pinned(number)) {
      return width == 4 ? static_cast<const Operand&>(pins_[number]->word) : pins_[number]->whole;
    }
    return width == 4 ? words_[number] : doublewords_[number];
  }
  // The host register in which to build a result for `number`.
  Reg64 home_of(isa::Register number) const {
    return is_pinned(number) ? pins_[number]->whole : rax;
  }
  // The host register that has the value of `number`, which is `spare` unless it is pinned.
  Reg64 read(isa::Register number, const Reg64& spare) {
    const Reg64 host = is_pinned(number) ? home_of(number) : spare;
    copy(host, number);
    return host;
  }
  void copy(const Reg64& to, isa::Register from) {
    if (!is_pinned(from) || home_of(from) != to) {
      mov(to, operand(from));
    }
  }
  void assign(isa::Register to, const Reg64& from) {
    if (to != isa::discard && (!is_pinned(to) || home_of(to) != from)) {
      mov(operand(to), from);
    }
  }
  // May use rax.
  void assign(isa::Register to, std::uint64_t value) {
    if (to != isa::discard) {
      mov(home_of(to), value);
      assign(to, home_of(to));
    }
  }
  void add_offset(const Reg64& to, isa::Register base, std::int32_t offset) {
    if (offset == 0) {
      copy(to, base);
    } else {
      lea(to, ptr[read(base, to) + offset]);
    }
  }

  void load_pinned() {
    for (std::size_t number = 0; number < pins_.size(); ++number) {
      if (pins_[number]) {
        mov(pins_[number]->whole, doublewords_[number]);
      }
    }
  }
  void save_pinned() {
    for (std::size_t number = 0; number < pins_.size(); ++number) {
      if (pins_[number]) {
        mov(doublewords_[number], pins_[number]->whole);
      }
    }
  }

  Site jump() {
    jmp(getCurr(), T_NEAR);
    return getSize();
  }
  Site jump(Condition condition) {
    (this->*condition)(getCurr());
    return getSize();
  }
  void aim(Site site, const std::uint8_t* target) {
    rewrite(site - 4, target - (getCode() + site), 4);
  }

  // The two ways out of a step's usual case, which come before it has changed anything. One leaves
  // the step to the interpreter. The other calls isa::execute, and goes on.
  void leave(Condition condition) { leaving.push_back(jump(condition)); }
  void delegate(Condition condition) { delegating.push_back(jump(condition)); }

  HostCode::Guest guest;
  const Reg64 budget = r15;
  const Reg64 data_uses = r14;
  // Of the step in hand.
  std::vector<Site> leaving;
  std::vector<Site> delegating;

 private:
  struct Pin {
    Xbyak::Reg32 word;
    Reg64 whole;
  };

  void allow(std::size_t from, std::size_t bytes, ProtectMode mode) {
    if (!protect(getCode() + from, bytes, mode)) {
      throw InputError("cpu.execution: this host does not run generated code; choose interpreted");
    }
  }

  std::array<std::optional<Pin>, isa::discard + 1> pins_;
  std::vector<Xbyak::Address> words_;
  std::vector<Xbyak::Address> doublewords_;
};

}  // namespace memgrove::cpu::x86
