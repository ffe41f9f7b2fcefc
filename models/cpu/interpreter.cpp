#include "cpu/interpreter.hpp"

#include "cpu/isa/execute.hpp"
#include "cpu/window.hpp"

namespace memgrove::cpu {
namespace {

template <isa::Opcode opcode>
[[gnu::always_inline]] inline void enter_window(Window& window, const Step& step, Address physical,
                                                const std::uint8_t* data) {
  constexpr isa::Definition definition = isa::instruction_set[opcode];
  Operands operands = operands_of(step.instruction);
  // The compiler can then drop the window's test for a third source.
  if constexpr (definition.layout.rs3 == isa::File::none) {
    operands.sources[2] = isa::zero;
  }
  const LineAccess access{definition.kind == isa::Kind::store ? LineAccess::Kind::store
                                                              : LineAccess::Kind::checked_load,
                          physical,
                          {data, definition.width}};
  window.execute(operands, step.pc, definition.is_plain_access() ? &access : nullptr);
}

}  // namespace

Interpreter::Interpreter(const CoreSettings& settings, Pipeline& pipeline, Window* window,
                         os::Process& process, os::Machine& machine)
    : translations(process, machine),
      code(pipeline.instruction_port(), translations,
           window == nullptr ? handlers<false>() : handlers<true>()),
      shortcuts(pipeline.data_port().lines()),
      pipeline_(pipeline),
      data_port_(pipeline.data_port()),
      window_(window),
      host_code_(settings.execution == Execution::translated && HostCode::is_available()
                     ? HostCode::make({hart, code, shortcuts, window}, settings.host_code_bytes)
                     : nullptr),
      hot_arrivals_(host_code_ ? settings.hot_arrivals : ~std::uint64_t{0}) {}

const isa::Instruction* Interpreter::run(std::uint64_t budget) {
  Step* next = nullptr;
  do {
    budget = run_from(next != nullptr ? *next : *code.fetch(pc), budget);
    next = std::exchange(missed_, nullptr);
    if (next != nullptr) {
      serve_miss(next++->instruction);
      --budget;
    }
  } while (budget != 0 && handed_back_ == nullptr && pipeline_.allowance() != 0);
  return std::exchange(handed_back_, nullptr);
}

// Goes on until the budget is spent or something needs a call to the pipeline or a port.
[[gnu::always_inline]] inline std::uint64_t Interpreter::run_from(Step& step,
                                                                  std::uint64_t budget) {
  ++step.arrivals;
  std::uint64_t left =
      is_hot(step) ? run_host_code(step, budget) : step.handler(*this, &step, budget);
  while (hot_ != nullptr) {
    left = run_host_code(*std::exchange(hot_, nullptr), left);
  }
  if (window_ == nullptr) {
    pipeline_.retire_bubbles(budget - left);
  }
  return left;
}

// With no window, the load or store at `pc` is itself the transaction that brings its line.
void Interpreter::serve_miss(const isa::Instruction& instruction) {
  const Address address = isa::effective_address(hart, instruction);
  const os::Access access = access_of(instruction.definition());
  std::array<std::uint8_t, 8> buffer{};
  const Transfer part{translations.recall(address, access),
                      {buffer.data(), instruction.definition().width}};
  if (access == os::Access::read) {
    data_port_.miss(part, false);
  }
  isa::execute(hart, instruction, pc, buffer.data());
  if (access == os::Access::write) {
    data_port_.miss(part, true);
  }
  find_shortcut(address, access);
  pipeline_.retire();
  pc += instruction.length;
}

[[gnu::always_inline]] inline std::uint64_t Interpreter::jump(Step* known, Address target,
                                                              Step* to_link, std::uint64_t budget) {
  if (budget != 0 && known != nullptr && code.try_refetch(*known)) [[likely]] {
    ++known->arrivals;
    if (is_hot(*known)) {
      hot_ = known;
      return budget;
    }
    return known->handler(*this, known, budget);
  }
  code.link_next_fetch(to_link);
  pc = target;
  return budget;
}

std::uint64_t Interpreter::run_host_code(Step& step, std::uint64_t budget) {
  const std::uint64_t given = budget;
  const HostCode::Exit exit = host_code_->run(step, budget);
  retired_in_host_code += given - budget;
  if (exit.has_jumped) {
    return jump(exit.step, exit.pc, exit.to_link, budget);
  }
  if (budget != 0 && code.try_refetch(*exit.step)) {
    return exit.step->handler(*this, exit.step, budget);
  }
  pc = exit.pc;
  return budget;
}

bool Interpreter::find_shortcut(Address address, os::Access access) {
  if (!translations.knows(address, access)) {
    return false;
  }
  const CacheDirectory::Slot slot = shortcuts.lines().locate(translations.recall(address, access));
  if (slot == CacheDirectory::no_slot) {
    return false;
  }
  for (const os::Access either : {os::Access::read, os::Access::write}) {
    if (translations.knows(address, either)) {
      shortcuts.add(address, either, slot);
    }
  }
  return true;
}

// For a load or store that had no shortcut.
std::uint64_t Interpreter::search_data(Interpreter& self, Step* step, std::uint64_t budget) {
  const isa::Definition& definition = step->instruction.definition();
  const Address address = isa::effective_address(self.hart, step->instruction);
  const os::Access access = access_of(definition);
  if (address % line_bytes > line_bytes - definition.width ||
      !self.translations.knows(address, access)) {
    return self.hand_back(step, budget);
  }
  if (self.find_shortcut(address, access)) {
    return step->handler(self, step, budget);
  }
  if (self.window_ != nullptr) {
    // Which lines its copy has at hand is no part of the model.
    std::array<std::uint8_t, 1> unused{};
    self.data_port_.miss({self.translations.recall(address, access), unused}, false);
    return search_data(self, step, budget);
  }
  self.missed_ = step;
  self.pc = step->pc;
  return budget;
}

std::uint64_t Interpreter::hand_back(const Step* step, std::uint64_t budget) {
  handed_back_ = &step->instruction;
  pc = step->pc;
  return budget;
}

template <isa::Opcode opcode, bool windowed>
std::uint64_t Interpreter::handle(Interpreter& self, Step* step, std::uint64_t budget) {
  using Flow = isa::Outcome::Flow;
  constexpr isa::Definition definition = isa::instruction_set[opcode];
  if (definition.kind == isa::Kind::system || definition.is_atomic()) {
    return self.hand_back(step, budget);
  }

  std::uint8_t* data = nullptr;
  Address physical = 0;
  if constexpr (definition.is_plain_access()) {
    constexpr os::Access access = access_of(definition);
    const Address address = isa::effective_address(self.hart, step->instruction);
    const DataShortcuts::Shortcut& shortcut = self.shortcuts.of(address, access);
    if (!shortcut.leads_to(address, definition.width)) [[unlikely]] {
      return search_data(self, step, budget);
    }
    physical = shortcut.physical(address);
    data = self.shortcuts.follow(shortcut, address, access);
  }

  const auto [flow, target] = isa::execute_as<opcode>(self.hart, step->instruction, step->pc, data);
  if (flow == Flow::illegal_rounding) [[unlikely]] {
    return self.hand_back(step, budget);
  }
  if constexpr (windowed) {
    enter_window<opcode>(*self.window_, *step, physical, data);
  }
  --budget;
  if (flow == Flow::jump) {
    return definition.kind == isa::Kind::jump_register
               ? self.jump(self.code.recent(target), target, nullptr, budget)
               : self.jump(step->link, target, step, budget);
  }
  ++step;
  if (budget == 0) [[unlikely]] {
    self.pc = step->pc;
    return 0;
  }
  return step->handler(self, step, budget);
}

std::uint64_t Interpreter::follow_link(Interpreter& self, Step* step, std::uint64_t budget) {
  return self.jump(step->link, step->pc, step, budget);
}

template <bool windowed>
CodeCache::Handlers Interpreter::handlers() {
  static constexpr auto by_opcode =
      isa::tabulate_opcodes([]<isa::Opcode opcode>() { return &handle<opcode, windowed>; });
  return {by_opcode, &follow_link};
}

}  // namespace memgrove::cpu
