#include "cpu/executor.hpp"

#include "cpu/isa/execute.hpp"

namespace memgrove::cpu {
namespace {

// Linux's calling convention: a0 to a5, and a7.
constexpr isa::Register first_argument = 10;
constexpr isa::Register call_number = 17;

}  // namespace

void Executor::load() {
  const os::Process::Start start = process_.load(*this);
  // No pc has a lowest bit, whatever the executable says.
  interpreter_.pc = start.pc & ~Address{1};
  interpreter_.hart.registers[isa::stack_pointer] = start.stack_pointer;
}

void Executor::take_over_from(const Executor& earlier) {
  interpreter_.pc = earlier.interpreter_.pc;
  interpreter_.hart = earlier.interpreter_.hart;
}

Event Executor::advance(std::uint64_t budget) {
  const isa::Instruction* left = interpreter_.run(std::clamp<std::uint64_t>(
      pipeline_.allowance(), 1, std::min(budget, Interpreter::longest_run)));
  if (left == nullptr) {
    return Event::none;
  }
  // Carrying it out may drop the decoded code.
  const isa::Instruction instruction = *left;
  pipeline_.begin(operands_of(instruction), pc());
  Event event = Event::none;
  if (instruction.definition().kind == isa::Kind::system) {
    event = execute_system(instruction);
  } else {
    execute(instruction);
  }
  pipeline_.retire();
  interpreter_.pc += instruction.length;
  return event;
}

void Executor::execute(const isa::Instruction& instruction) {
  const isa::MemoryAccess access = isa::memory_access(interpreter_.hart, instruction);
  if (instruction.definition().is_atomic()) {
    if (access.address % access.size != 0) {
      throw os::GuestFault("misaligned atomic access to {:#x}", access.address);
    }
    if (instruction.definition().kind != isa::Kind::load_reserved) {
      interpreter_.translations.translate(access.address, os::Access::write);
    }
  }
  std::array<std::uint8_t, 8> buffer{};
  const Bytes data(buffer.data(), access.size);
  if (access.reads) {
    move_data(access.address, data, os::Access::read);
  }
  if (isa::execute(interpreter_.hart, instruction, pc(), buffer.data()).flow ==
      isa::Outcome::Flow::illegal_rounding) {
    throw os::GuestFault("illegal instruction: {} with a reserved rounding mode",
                         instruction.definition().name);
  }
  if (access.writes) {
    move_data(access.address, data, os::Access::write);
  }
}

void Executor::move_data(Address address, Bytes data, os::Access access) {
  Transfer{address, data}.for_each_block(os::page_bytes, [&](const Transfer& part) {
    const Address physical = interpreter_.translations.translate(part.address, access);
    if (access == os::Access::write) {
      pipeline_.store(physical, part.data);
    } else {
      pipeline_.load(physical, part.data);
    }
    interpreter_.find_shortcut(part.address, access);
  });
}

Event Executor::execute_system(const isa::Instruction& instruction) {
  using enum isa::Operation;
  std::uint64_t& rd = interpreter_.hart.registers[instruction.rd];
  const Address address = isa::effective_address(interpreter_.hart, instruction);
  switch (instruction.definition().operation) {
    case system_call:
      return call_kernel();
    case begin_region:
      return Event::region_begins;
    case end_region:
      return Event::region_ends;
    case fence:
      pipeline_.fence();
      break;
    case fence_instructions:
      synchronise_instructions();
      break;
    case clean_line:
      write_back_line(Maintenance::clean, address);
      break;
    case flush_line:
      write_back_line(Maintenance::flush, address);
      break;
    case read_cycles:
      pipeline_.drain();
      rd = pipeline_.cycles();
      break;
    case read_time:
      pipeline_.drain();
      rd = pipeline_.now() / nanosecond;
      break;
    case read_retired:
      pipeline_.drain();
      rd = pipeline_.retired();
      break;
    case breakpoint:
      throw os::GuestFault("breakpoint (ebreak)");
    default:
      throw os::GuestFault("illegal instruction 0x{:0{}x}",
                           static_cast<std::uint32_t>(instruction.immediate),
                           2 * instruction.length);
  }
  return Event::none;
}

Event Executor::call_kernel() {
  pipeline_.drain();
  isa::Hart& hart = interpreter_.hart;
  std::array<std::uint64_t, 6> arguments{};
  std::copy_n(&hart.registers[first_argument], arguments.size(), arguments.begin());
  hart.registers[first_argument] =
      process_.system_call(hart.registers[call_number], arguments, *this);
  hart.reservation.reset();
  if (!process_.exit_code()) {
    return Event::none;
  }
  pipeline_.fence();
  return Event::input_ends;
}

void Executor::write_back_line(Maintenance operation, Address address) {
  pipeline_.write_back(operation, interpreter_.translations.translate(address, os::Access::read));
}

void Executor::forget_translations() {
  interpreter_.translations.forget();
  interpreter_.shortcuts.forget();
  // Decoded code stays. If any was in those pages, synchronise_instructions() follows.
  interpreter_.code.leave_line();
}

void Executor::synchronise_instructions() {
  pipeline_.synchronise_instructions();
  interpreter_.code.clear();
}

}  // namespace memgrove::cpu
