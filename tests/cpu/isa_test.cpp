// What instructions do, with qemu as the oracle.
#include <set>
#include <sstream>

#include "cpu/isa/execute.hpp"
#include "rig.hpp"
#include "support/catch.hpp"

namespace memgrove::cpu::test {
namespace {

// Returns the output.
std::string check_against_qemu(const os::Program& program, Timing timing = Timing::lt,
                               const CoreSettings& core = {.execution = Execution::interpreted}) {
  const Rig rig(program,
                {.timing = timing, .core = core, .l1 = {.size = 32 * kib}, .l2 = {.size = mib}});
  simulate();
  INFO(rig.core.ending().message);
  std::string output = output_of_qemu(program);
  std::istringstream expected_lines(output);
  std::istringstream actual_lines(rig.output());
  for (std::string expected, actual; std::getline(expected_lines, expected);) {
    if (!std::getline(actual_lines, actual) || actual != expected) {
      FAIL("qemu: " << expected << "\ncore: " << actual);
    }
  }
  CHECK(rig.output().size() == output.size());
  CHECK(rig.process.exit_code() == 0);
  return output;
}

TEST_CASE("random sequences of every instruction agree with qemu") {
  std::istringstream lines(check_against_qemu(guest("random_instructions", {"1", "250"})));
  std::set<std::string_view> untried;
  for (const isa::Definition& definition : isa::instruction_set) {
    untried.insert(definition.name);
  }
  for (std::string line; std::getline(lines, line);) {
    untried.erase(line.substr(0, line.find_first_of(" :")));
  }
  CHECK(untried == std::set<std::string_view>{"illegal", "ecall", "ebreak", "rdcycle", "rdtime",
                                              "rdinstret", "cbo.clean", "cbo.flush", "cbo.inval",
                                              "roi.begin", "roi.end"});
}

TEST_CASE("random sequences agree with qemu when they are translated at first sight") {
  const os::Program program = guest("random_instructions", {"3", "250"});
  CHECK_FALSE(check_against_qemu(program, Timing::lt, {.hot_arrivals = 0}).empty());
}

TEST_CASE("random sequences agree with qemu when they go through the window") {
  CHECK_FALSE(check_against_qemu(guest("random_instructions", {"2", "12"}), Timing::at).empty());
}

TEST_CASE("the C library's mathematics, sorting and printing agree with qemu") {
  CHECK(std::ranges::count(check_against_qemu(guest("scenarios", {"library"})), '\n') == 200);
}

TEST_CASE("the same 16-bit encodings are illegal as in qemu") {
  std::string illegal;
  for (std::uint32_t bits = 0; bits < 0x10000; ++bits) {
    if (isa::length_of(bits) == 2 && isa::decode(bits).opcode == isa::opcode_of("illegal")) {
      illegal += fmt::format("{:04x}\n", bits);
    }
  }
  // That processor is RV64GC and no more, where qemu's default gains encodings with each release.
  CHECK(illegal == output_of_qemu(guest("illegal_halfwords"), "-cpu sifive-u54"));
}

TEST_CASE("every bit of a jump's offset counts") {
  const Rig rig(guest("far_jumps"));
  simulate();
  // jal, beq, c.j and c.beqz: their forward jumps, and one backward each.
  CHECK(rig.process.exit_code() == 18 + 10 + 10 + 7 + 4);
}

TEST_CASE("a tiny product underflows even if it rounds up to the least normal number") {
  isa::Hart hart{.float_flags = isa::flag::inexact};
  hart.registers[isa::first_float + 1] = 0x0010'0000'0000'0000;  // 2^-1022
  hart.registers[isa::first_float + 2] = 0x3fef'ffff'ffff'ffff;  // 1 - 2^-53
  isa::execute(hart, isa::decode(0x12208053), 0, nullptr);       // fmul.d f0, f1, f2, rne
  CHECK(hart.registers[isa::first_float] == 0x0010'0000'0000'0000);
  CHECK(hart.float_flags == (isa::flag::inexact | isa::flag::underflow));
}

TEST_CASE("an instruction names the registers and the memory that it uses") {
  const auto registers_of = [](std::uint32_t bits) {
    const isa::Instruction instruction = isa::decode(bits);
    return std::vector<int>{instruction.rd, instruction.rs1, instruction.rs2, instruction.rs3};
  };
  CHECK(registers_of(0x223170c3) == std::vector{33, 34, 35, 36});  // fmadd.d f1, f2, f3, f4
  CHECK(registers_of(0xfffff2b7) == std::vector{5, 0, 0, 0});      // lui x5, 0xfffff
  CHECK(registers_of(0x00208033) == std::vector<int>{isa::discard, 1, 2, 0});  // add x0, x1, x2

  constexpr std::uint32_t store = 0xfe72ae27;  // fsw f7, -4(x5)
  CHECK(registers_of(store) == std::vector<int>{isa::discard, 5, 39, 0});
  isa::Hart hart;
  hart.registers[5] = 0x1004;
  const isa::MemoryAccess access = isa::memory_access(hart, isa::decode(store));
  CHECK(std::tuple(access.address, access.size, access.reads, access.writes) ==
        std::tuple(0x1000U, 4U, false, true));
}

}  // namespace
}  // namespace memgrove::cpu::test
