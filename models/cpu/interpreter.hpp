#pragma once

#include "cpu/core_settings.hpp"
#include "cpu/host_code.hpp"
#include "cpu/pipeline.hpp"

namespace memgrove::cpu {

inline Operands operands_of(const isa::Instruction& instruction) {
  return {{instruction.rs1, instruction.rs2, instruction.rs3}, {instruction.rd, Operands::nowhere}};
}

// Runs the instructions that need no kernel and at most one line of a known page, which are nearly
// all, and hands back any other. Each step's handler ends by calling the next one's, which compiles
// to a jump. Steps that jumps or misses often lead to run as host code.
class Interpreter {
 public:
  // An unoptimised build takes a stack frame or two for each instruction of one run().
  static constexpr std::uint64_t longest_run = 4096;

  // A window hears of each instruction. Any other pipeline hears only how many there were.
  Interpreter(const CoreSettings& settings, Pipeline& pipeline, Window* window,
              os::Process& process, os::Machine& machine);

  // Retires up to `budget` instructions, from 1 to longest_run, while the pipeline allows. Returns
  // the instruction at `pc` if the caller has to carry it out. That lasts until `code` is cleared.
  // Throws GuestFault and AccessError.
  const isa::Instruction* run(std::uint64_t budget);

  // Makes the next accesses to this line quick. False unless its page is known and it is cached.
  bool find_shortcut(Address address, os::Access access);

  isa::Hart hart;
  Address pc = 0;
  Translations translations;
  CodeCache code;
  DataShortcuts shortcuts;
  std::uint64_t retired_in_host_code = 0;

 private:
  template <isa::Opcode opcode, bool windowed>
  static std::uint64_t handle(Interpreter& self, Step* step, std::uint64_t budget);
  static std::uint64_t follow_link(Interpreter& self, Step* step, std::uint64_t budget);
  [[gnu::noinline]] static std::uint64_t search_data(Interpreter& self, Step* step,
                                                     std::uint64_t budget);
  template <bool windowed>
  static CodeCache::Handlers handlers();

  bool is_hot(const Step& step) const {
    return step.host_code.in_line != nullptr || step.arrivals >= hot_arrivals_;
  }
  std::uint64_t run_from(Step& step, std::uint64_t budget);
  void serve_miss(const isa::Instruction& instruction);
  std::uint64_t run_host_code(Step& step, std::uint64_t budget);
  std::uint64_t jump(Step* known, Address target, Step* to_link, std::uint64_t budget);
  std::uint64_t hand_back(const Step* step, std::uint64_t budget);

  Pipeline& pipeline_;
  Port& data_port_;
  Window* window_;
  const isa::Instruction* handed_back_ = nullptr;
  std::unique_ptr<HostCode> host_code_;
  std::uint64_t hot_arrivals_;
  // Where the handlers stopped: for host code to go on, or for serve_miss().
  Step* hot_ = nullptr;
  Step* missed_ = nullptr;
};

}  // namespace memgrove::cpu
