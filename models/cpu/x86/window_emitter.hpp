#pragma once

#include <bit>

#include "cpu/window.hpp"
#include "cpu/x86/assembler.hpp"

namespace memgrove::cpu::x86 {

// Translates Window::execute, for an instruction whose end is known at once.
class WindowEmitter {
 public:
  WindowEmitter(Assembler& assembler, Window& window) : a_(assembler), window_(window) {}

  void load_state() {
    a_.mov(base_, address_of(&window_));
    a_.mov(front_, member(window_.front_));
    a_.mov(latest_, member(window_.latest_));
    a_.mov(tail_, member(window_.tail_));
    a_.add(tail_, first_tail());
    a_.add(member(window_.retired_), a_.budget);
  }
  void save_state() {
    a_.mov(member(window_.front_), front_);
    a_.mov(member(window_.latest_), latest_);
    a_.sub(tail_, first_tail());
    a_.mov(member(window_.tail_), tail_);
    a_.sub(member(window_.retired_), a_.budget);
  }

  // Works out when an instruction enters and when it is ready, and leaves if that is unknown.
  void begin(const isa::Instruction& instruction) {
    a_.mov(start_, end_at_tail());
    raise(start_, front_);
    bool has_source = false;
    for (const isa::Register source : {instruction.rs1, instruction.rs2, instruction.rs3}) {
      if (source != isa::zero) {
        a_.mov(has_source ? a_.rax : ready_, member(window_.results_[source]));
        raise(ready_, has_source ? a_.rax : start_);
        has_source = true;
      }
    }
    if (!has_source) {
      a_.mov(ready_, start_);
    }
    static_assert(Window::unknown == Tick{1} << 63);
    a_.test(ready_, ready_);
    a_.leave(if_negative);
  }

  // Repeats on L1D the access that CacheEmitter::find has found in the copy, and leaves unless it
  // hits. Keeps rax.
  void access(const isa::Instruction& instruction) {
    const isa::Definition& definition = instruction.definition();
    const bool stores = definition.kind == isa::Kind::store;
    a_.mov(a_.ptr[a_.rsp], a_.rax);
    a_.mov(a_.esi, a_.eax);
    a_.and_(a_.esi, line_bytes - 1);
    a_.shl(a_.rcx, std::countr_zero(line_bytes));
    a_.add(a_.rsi, a_.rcx);
    stores ? a_.lea(a_.rdx, a_.ptr[a_.place_of(a_.guest.hart.registers[instruction.rs2])])
           : a_.mov(a_.rdx, a_.rax);
    a_.mov(a_.rcx, base_);
    a_.mov(a_.rax, stores ? hit_routine<LineAccess::Kind::store>(definition.width)
                          : hit_routine<LineAccess::Kind::checked_load>(definition.width));
    a_.call(a_.rax);
    a_.test(a_.rax, a_.rax);
    a_.leave(if_negative);
    a_.mov(ready_, a_.rax);
    a_.mov(a_.rax, a_.ptr[a_.rsp]);
    a_.mov(start_, end_at_tail());
    raise(start_, front_);
  }

  // Keeps rax.
  void place(const isa::Instruction& instruction) {
    a_.add(ready_, static_cast<std::uint32_t>(window_.clock_.cycle()));
    raise(latest_, ready_);
    if (instruction.rd != isa::discard) {
      a_.mov(member(window_.results_[instruction.rd]), ready_);
    }
    a_.lea(front_, a_.ptr[start_ + window_.clock_.slot()]);
    a_.mov(end_at_tail(), ready_);
    a_.inc(tail_);
    a_.cmovz(tail_, a_.ptr[a_.rip + first_tail_]);
  }

 private:
  // Returns when the access is ready, or `unknown`.
  template <LineAccess::Kind kind, unsigned width>
  static Tick hit(Tick ready, Address physical, const std::uint8_t* data, Window& window) {
    return window.memory_.try_hit({kind, physical, {data, width}}, ready) ? ready : Window::unknown;
  }
  template <LineAccess::Kind kind>
  static std::uintptr_t hit_routine(unsigned width) {
    constexpr std::array routines{&hit<kind, 1>, &hit<kind, 2>, &hit<kind, 4>, &hit<kind, 8>};
    return address_of(routines.at(std::countr_zero(width)));
  }

  Xbyak::RegExp place_of(const auto& field) const {
    return base_ + (address_of(&field) - address_of(&window_));
  }
  Xbyak::Address member(const auto& field) const { return a_.qword[place_of(field)]; }

  // The tail counts up to zero, which makes its wrapping cheap.
  std::uint32_t first_tail() const { return static_cast<std::uint32_t>(-window_.size_); }
  const void* emit_first_tail() {
    const void* place = a_.getCurr();
    a_.dq(-window_.size_);
    return place;
  }
  Xbyak::Address end_at_tail() const {
    return a_.qword[place_of(window_.ends_.back()) + tail_ * sizeof(Tick) + sizeof(Tick)];
  }

  void raise(const Reg64& tick, const Reg64& to) {
    a_.cmp(tick, to);
    a_.cmovb(tick, to);
  }

  Assembler& a_;
  Window& window_;
  const Reg64 base_ = a_.rbx;
  const Reg64 front_ = a_.r12;
  const Reg64 latest_ = a_.r13;
  const Reg64 tail_ = a_.r14;
  const Reg64 start_ = a_.rsi;
  const Reg64 ready_ = a_.rdi;
  const void* first_tail_ = emit_first_tail();
};

}  // namespace memgrove::cpu::x86
