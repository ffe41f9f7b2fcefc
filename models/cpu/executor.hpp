#pragma once

#include "cpu/event.hpp"
#include "cpu/interpreter.hpp"

namespace memgrove::cpu {

// Runs a process on a pipeline, and is the machine that the process's kernel sees. Throws
// GuestFault and AccessError.
class Executor : private os::Machine {
 public:
  // `window` is the pipeline, or null if that is no Window.
  Executor(const CoreSettings& settings, Pipeline& pipeline, Window* window, os::Process& process)
      : pipeline_(pipeline),
        process_(process),
        interpreter_(settings, pipeline, window, process, *this) {}

  // One of these comes first.
  void load();
  void take_over_from(const Executor& earlier);

  // Retires at most `budget` instructions, which is not zero. Returns after any that the
  // interpreter hands back.
  Event advance(std::uint64_t budget);

  // After an exception, that of the instruction which did not retire.
  Address pc() const { return interpreter_.pc; }
  const Interpreter& interpreter() const { return interpreter_; }

 private:
  void execute(const isa::Instruction& instruction);
  Event execute_system(const isa::Instruction& instruction);
  Event call_kernel();
  void write_back_line(Maintenance operation, Address address);
  void move_data(Address address, Bytes data, os::Access access);

  void read(Address address, Bytes data) override { pipeline_.kernel_read(address, data); }
  void write(Address address, ConstBytes data) override { pipeline_.kernel_write(address, data); }
  void forget_translations() override;
  void synchronise_instructions() override;
  Time now() const override { return pipeline_.now(); }
  void sleep_until(Time instant) override { pipeline_.sleep_until(instant); }

  Pipeline& pipeline_;
  os::Process& process_;
  Interpreter interpreter_;
};

}  // namespace memgrove::cpu
