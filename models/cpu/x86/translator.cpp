// Host code for x86-64. A translation starts at a hot step and follows the links that the
// interpreter has made, through lines and past branches, until it meets other translated code.
#include <ranges>

#include "cpu/isa/execute.hpp"
#include "cpu/x86/cache_emitter.hpp"
#include "cpu/x86/integer_emitter.hpp"
#include "cpu/x86/window_emitter.hpp"

namespace memgrove::cpu::x86 {
namespace {

// A translation takes no further block once it has this many steps, and then fits in these bytes.
constexpr std::size_t usual_steps = 96;
constexpr std::size_t most_bytes = 64 * kib;

bool is_translated(const Step& step) {
  const isa::Definition& definition = step.instruction.definition();
  const auto rounding = static_cast<isa::Rounding>(step.instruction.rounding);
  return definition.kind != isa::Kind::system && !definition.is_atomic() &&
         (rounding <= isa::Rounding::nearest_away || rounding == isa::Rounding::dynamic);
}

// The instructions from `step` that run for sure, unless one of them leaves.
std::uint32_t straight_run(const Step* step) {
  std::uint32_t count = 0;
  for (; is_translated(*step); ++step) {
    ++count;
    const isa::Kind kind = step->instruction.definition().kind;
    if (kind == isa::Kind::branch || kind == isa::Kind::jump || kind == isa::Kind::jump_register) {
      break;
    }
  }
  return count;
}

// Of a branch, a direct jump or the end of a block.
Address target_of(const Step& step) {
  return step.pc + isa::sign_extended(step.instruction.immediate);
}

class Translator final : public HostCode {
 public:
  Translator(const Guest& guest, std::size_t bytes)
      : bytes_(bytes), a_(guest, bytes + 2 * most_bytes), caches_(a_) {
    if (guest.window != nullptr) {
      window_.emplace(a_, *guest.window);
    }
    emit_entry_and_exit();
    emit_delegation();
    first_free_ = a_.getSize();
  }

  Exit run(Step& step, std::uint64_t& budget) override {
    if (step.host_code.in_line == nullptr) {
      translate(step);
    }
    const auto [at, detail] = enter_(step.host_code.in_line, &budget);
    if (at == nullptr) {
      return {a_.guest.code.recent(detail), detail, nullptr, true};
    }
    if (detail == 0) {
      return {at, at->pc, nullptr, false};
    }
    if (const std::uint8_t* target = code_after(*at)) {
      a_.write(detail - 4, 4, [&, site = detail] { a_.aim(site, target); });
    }
    return {at->link, target_of(*at), at, true};
  }

 private:
  // In rax and rdx: a step that could not run, and 0; a step whose jump was taken but is not aimed
  // yet, and its site; or null and the target of an indirect jump.
  struct Outcome {
    Step* step;
    std::uint64_t detail;
  };

  // Code for an unusual case, which is put after the translation.
  struct Detour {
    enum class Kind { leaves, delegates, jumps };

    Kind kind;
    Step* step;
    std::vector<Site> sites;
    std::uint32_t unspent = 0;
    const std::uint8_t* resume = nullptr;
  };

  void emit_entry_and_exit() {
    const std::array kept{a_.rbx, a_.rbp, a_.r12, a_.r13, a_.r14, a_.r15};
    enter_ = a_.getCurr<decltype(enter_)>();
    for (const Reg64& host : kept) {
      a_.push(host);
    }
    // The budget's address, and under it two spare words that align the stack for calls.
    a_.push(a_.rsi);
    a_.sub(a_.rsp, 16);
    a_.mov(a_.budget, a_.ptr[a_.rsi]);
    a_.mov(a_.rax, a_.rdi);
    a_.mov(a_.rbp, a_.hart_base());
    window_ ? window_->load_state() : caches_.load_uses();
    a_.load_pinned();
    a_.jmp(a_.rax);

    exit_after_indirect_jump_ = a_.getCurr();
    a_.xor_(a_.eax, a_.eax);
    const Site to_exit = a_.jump();
    exit_before_step_ = a_.getCurr();
    a_.xor_(a_.edx, a_.edx);
    exit_ = a_.getCurr();
    a_.aim(to_exit, exit_);
    a_.save_pinned();
    window_ ? window_->save_state() : caches_.save_uses();
    a_.add(a_.rsp, 16);
    a_.pop(a_.rsi);
    a_.mov(a_.ptr[a_.rsi], a_.budget);
    for (const Reg64& host : std::views::reverse(kept)) {
      a_.pop(host);
    }
    a_.ret();
  }

  // A routine that executes the instruction at rax, which needs neither memory nor its pc.
  void emit_delegation() {
    delegation_ = a_.getCurr();
    a_.save_pinned();
    a_.push(a_.rax);
    a_.mov(a_.rdi, address_of(&a_.guest.hart));
    a_.mov(a_.rsi, a_.rax);
    a_.xor_(a_.edx, a_.edx);
    a_.xor_(a_.ecx, a_.ecx);
    a_.mov(a_.rax, address_of(&isa::execute));
    a_.call(a_.rax);
    a_.pop(a_.rax);
    a_.load_pinned();
    a_.ret();
  }

  void translate(Step& first) {
    // The first translation also makes the routines before it executable.
    const std::size_t from = make_room() ? 0 : a_.getSize();
    a_.write(from, a_.getSize() - from + most_bytes, [&] {
      a_.align(16);
      steps_ = 0;
      emit_way_in(first);
      for (Step* step = &first; step != nullptr;) {
        step = emit_run(step);
      }
      emit_detours();
    });
  }

  // Tells whether the buffer is now empty.
  bool make_room() {
    if (std::exchange(clearings_, a_.guest.code.clearings()) != a_.guest.code.clearings()) {
      translated_.clear();
    }
    if (!translated_.empty() && a_.getSize() < bytes_) {
      return false;
    }
    for (Step* step : std::exchange(translated_, {})) {
      step->host_code = {};
      step->arrivals = 0;
    }
    a_.setSize(first_free_);
    return true;
  }

  void emit_way_in(Step& step) {
    step.host_code.from_afar = a_.getCurr();
    a_.test(a_.budget, a_.budget);
    a_.leave(if_equal);
    caches_.enter_line(*step.line);
    note_detours(step, 0);
    step.host_code.in_line = a_.getCurr();
    translated_.push_back(&step);
  }

  // Emits a straight run, paid for in advance. Returns the step with which to go on, if any.
  Step* emit_run(Step* step) {
    std::uint32_t unspent = straight_run(step);
    steps_ += unspent + 1;
    if (unspent == 0) {
      if (a_.guest.code.ends_block(*step)) {
        return emit_link(*step);
      }
      a_.leaving.push_back(a_.jump());
      note_detours(*step, 0);
      return nullptr;
    }
    a_.sub(a_.budget, unspent);
    a_.leave(if_below);
    for (; unspent != 0; --unspent, ++step) {
      emit_instruction(*step);
      note_detours(*step, unspent);
    }
    switch (step[-1].instruction.definition().kind) {
      case isa::Kind::jump:
        return emit_link(step[-1]);
      case isa::Kind::jump_register:
        return nullptr;
      default:
        return step;
    }
  }

  void emit_instruction(Step& step) {
    const isa::Instruction& instruction = step.instruction;
    if (static_cast<isa::Rounding>(instruction.rounding) == isa::Rounding::dynamic) {
      a_.cmp(a_.dword[a_.place_of(a_.guest.hart.float_rounding)], 0);
      a_.leave(if_unequal);
    }
    if (window_) {
      window_->begin(instruction);
    }
    if (instruction.definition().is_plain_access()) {
      caches_.find(instruction);
      if (window_) {
        window_->access(instruction);
      }
    }
    // Nothing leaves from here on.
    if (window_) {
      window_->place(instruction);
    }
    if (!emit_effect(step)) {
      emit_delegate(step);
    }
  }

  // False for an instruction that has no translation.
  bool emit_effect(Step& step) {
    const isa::Instruction& instruction = step.instruction;
    switch (instruction.definition().kind) {
      case isa::Kind::integer:
        return IntegerEmitter(a_, instruction).compute();
      case isa::Kind::floating:
        return FloatEmitter(a_, instruction).compute();
      case isa::Kind::add_to_pc:
        a_.assign(instruction.rd, target_of(step));
        return true;
      case isa::Kind::branch:
        aim_at_link(step, IntegerEmitter(a_, instruction).branch());
        return true;
      case isa::Kind::jump:
        a_.assign(instruction.rd, step.pc + instruction.length);
        return true;
      case isa::Kind::jump_register:
        emit_indirect_jump(step);
        return true;
      case isa::Kind::load:
      case isa::Kind::load_unsigned:
      case isa::Kind::store:
        caches_.move(instruction);
        return true;
      default:
        return false;
    }
  }

  void emit_delegate(const Step& step) {
    a_.mov(a_.rax, address_of(&step.instruction));
    a_.call(delegation_);
  }

  // CodeCache::recent, and then on to the code of what it finds.
  void emit_indirect_jump(const Step& step) {
    const auto& recent = a_.guest.code.recent_steps();
    a_.add_offset(a_.rdx, step.instruction.rs1, step.instruction.immediate);
    a_.and_(a_.rdx, ~1U);
    a_.assign(step.instruction.rd, step.pc + step.instruction.length);
    a_.mov(a_.ecx, a_.edx);
    a_.and_(a_.ecx, 2 * recent.size() - 1);
    a_.mov(a_.rax, a_.ptr[a_.place_of(recent) + a_.rcx * (sizeof(void*) / 2)]);
    a_.test(a_.rax, a_.rax);
    a_.jz(exit_after_indirect_jump_);
    a_.cmp(a_.rdx, a_.ptr[a_.rax + offsetof(Step, pc)]);
    a_.jne(exit_after_indirect_jump_);
    a_.mov(a_.rcx, address_of(step.line));
    a_.cmp(a_.rcx, a_.ptr[a_.rax + offsetof(Step, line)]);
    a_.mov(a_.rcx, a_.ptr[a_.rax + offsetof(Step, host_code.from_afar)]);
    a_.cmove(a_.rcx, a_.ptr[a_.rax + offsetof(Step, host_code.in_line)]);
    a_.test(a_.rcx, a_.rcx);
    a_.jz(exit_after_indirect_jump_);
    a_.jmp(a_.rcx);
  }

  // Returns the step that `source` leads to if its code is to follow here, and otherwise jumps.
  Step* emit_link(Step& source) {
    Step* next = source.link;
    if (next == nullptr || next->host_code.in_line != nullptr || steps_ >= usual_steps) {
      aim_at_link(source, a_.jump());
      return nullptr;
    }
    if (next->line != source.line) {
      emit_way_in(*next);
    }
    return next;
  }

  static const std::uint8_t* code_after(const Step& source) {
    const Step* next = source.link;
    if (next == nullptr) {
      return nullptr;
    }
    return next->line == source.line ? next->host_code.in_line : next->host_code.from_afar;
  }

  void aim_at_link(Step& source, Site site) {
    detours_.push_back({Detour::Kind::jumps, &source, {site}});
  }

  void note_detours(Step& step, std::uint32_t unspent) {
    if (!a_.leaving.empty()) {
      detours_.push_back({Detour::Kind::leaves, &step, std::exchange(a_.leaving, {}), unspent});
    }
    if (!a_.delegating.empty()) {
      detours_.push_back(
          {Detour::Kind::delegates, &step, std::exchange(a_.delegating, {}), 0, a_.getCurr()});
    }
  }

  void emit_detours() {
    for (const auto& [kind, step, sites, unspent, resume] : detours_) {
      const std::uint8_t* known = kind == Detour::Kind::jumps ? code_after(*step) : nullptr;
      for (const Site site : sites) {
        a_.aim(site, known != nullptr ? known : a_.getCurr());
      }
      if (kind == Detour::Kind::leaves) {
        a_.add(a_.budget, unspent);
        a_.mov(a_.rax, address_of(step));
        a_.jmp(exit_before_step_);
      } else if (kind == Detour::Kind::delegates) {
        emit_delegate(*step);
        a_.jmp(resume);
      } else if (known == nullptr) {
        a_.mov(a_.rax, address_of(step));
        a_.mov(a_.rdx, sites.front());
        a_.jmp(exit_);
      }
    }
    detours_.clear();
  }

  std::size_t bytes_;
  Assembler a_;
  CacheEmitter caches_;
  std::optional<WindowEmitter> window_;

  Outcome (*enter_)(const std::uint8_t* code, std::uint64_t* budget) = nullptr;
  const std::uint8_t* exit_ = nullptr;
  const std::uint8_t* exit_before_step_ = nullptr;
  const std::uint8_t* exit_after_indirect_jump_ = nullptr;
  const std::uint8_t* delegation_ = nullptr;
  std::size_t first_free_ = 0;

  // The steps that have code. They are gone once the code cache has been cleared again.
  std::vector<Step*> translated_;
  std::uint64_t clearings_ = 0;

  // Of the translation in hand.
  std::size_t steps_ = 0;
  std::vector<Detour> detours_;
};

}  // namespace
}  // namespace memgrove::cpu::x86

namespace memgrove::cpu {

bool HostCode::is_available() {
  return __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}

std::unique_ptr<HostCode> HostCode::make(const Guest& guest, std::size_t bytes) {
  return std::make_unique<x86::Translator>(guest, bytes);
}

}  // namespace memgrove::cpu
