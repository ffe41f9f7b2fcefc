#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "base/errors.hpp"
#include "protection/hardware/synthesis_figures.hpp"
#include "protection/hardware/twin_core.hpp"
#include "rtl/verilated/conformance.hpp"
#include "rtl/verilated/core_bench.hpp"
#include "rtl/verilated/exercise.hpp"
#include "support/catch.hpp"

namespace memgrove::rtl {
namespace {

using protection::CoreData;
using protection::CoreDefinition;
using protection::CoreInput;
using protection::CoreKind;
using protection::CoreTiming;
using protection::Cycle;

const CoreDefinition& chosen(CoreKind kind, const std::string& core) {
  return protection::select_core(kind, {.core = core});
}

// The message of each check that fails, by the check's name.
std::map<std::string, std::string> failures(std::string_view core) {
  std::map<std::string, std::string> failed;
  const std::vector<ConformanceReport> reports = conform(core, 1);
  for (const auto& [name, failure] : reports.at(0).checks) {
    if (failure) {
      failed[name] = *failure;
    }
  }
  return failed;
}

struct ScratchFile {
  explicit ScratchFile(std::string_view extension)
      : path(std::filesystem::temp_directory_path() /
             fmt::format("memgrove-cores-{}{}", getpid(), extension)) {}
  ~ScratchFile() { std::remove(path.c_str()); }

  std::string text() const {
    std::ostringstream content;
    content << std::ifstream(path).rdbuf();
    return content.str();
  }

  std::filesystem::path path;
};

// Gives the cycle and value of each result of two different cores that share a clock.
std::vector<std::pair<Cycle, CoreData>> run_pair(const std::optional<Waveform>& waveform) {
  ClockDomain domain(waveform);
  RtlCore aes(domain.add("aes-encrypt-pipelined", "cipher"), CoreKind::aes_encrypt);
  RtlCore ascon(domain.add("ascon-3", "sponge"), CoreKind::ascon);
  Random random(1, Stream::test);
  std::vector<std::pair<Cycle, CoreData>> results;
  for (Cycle cycle = 0; cycle < 200; ++cycle) {
    for (const auto& [core, kind] :
         {std::pair{&aes, CoreKind::aes_encrypt}, {&ascon, CoreKind::ascon}}) {
      if (const CoreData* result = core->result()) {
        results.emplace_back(cycle, *result);
      }
      const CoreInput input = random_input(kind, random);
      core->tick(random.below(8) == 0 ? &input : nullptr, true);
    }
    // The second half comes after an idle second.
    domain.clock(cycle * nanosecond + (cycle < 100 ? 0 : second), nanosecond);
  }
  return results;
}

TEST_CASE("every core conforms, and has the timing that the catalogue says") {
  for (const CoreDefinition& core : protection::core_catalogue()) {
    const ConformanceReport report = conform(core.name, 1).at(0);
    INFO(report.text());
    CHECK(report.passed());
    CHECK(report.measured == core);
  }
}

TEST_CASE("every core matches its twin in every cycle, under stalls, noise and resets") {
  for (const CoreDefinition& core : protection::core_catalogue()) {
    INFO(core.name);
    CHECK_NOTHROW(exercise(core, {.jobs = 1000, .stalls = true, .twin = true}, 2));
    CHECK_NOTHROW(exercise(core, {.stalls = true, .noise = true, .resets = true, .twin = true}, 3));
  }
}

TEST_CASE("a twin with other timing is told from the RTL") {
  CoreDefinition core = chosen(CoreKind::aes_encrypt, "pipelined");
  core.timing = {11, 1};
  CHECK_THROWS_WITH(exercise(core, {.twin = true}, 1), ContainsSubstring("out_valid_o"));
  core.timing = {10, 2};
  CHECK_THROWS_WITH(exercise(core, {.twin = true}, 1), ContainsSubstring("in_ready_o"));
}

TEST_CASE("engine.core chooses an architecture, or the nearest that a kind has") {
  CHECK(chosen(CoreKind::aes_decrypt, "serial").name == "aes-decrypt-serial");
  CHECK(chosen(CoreKind::aes4, "pipelined").name == "aes4-round");
  CHECK(chosen(CoreKind::aes4, "serial").name == "aes4-serial");
  CHECK(chosen(CoreKind::qarma, "serial").name == "qarma-round");
  CHECK(chosen(CoreKind::multiplier, "round").name == "multiplier");
  CHECK(protection::select_core(CoreKind::ascon, {.ascon_rounds = 5}).name == "ascon-5");
  CHECK_THROWS_WITH(chosen(CoreKind::aes4, "quick"), ContainsSubstring("example-multiplier"));
}

TEST_CASE("a user's core replaces the kinds it provides, with timing from its RTL") {
  CHECK(chosen(CoreKind::aes_encrypt, "test-extra-stage").timing == CoreTiming{11, 1});
  CHECK(chosen(CoreKind::aes_decrypt, "test-extra-stage").name == "aes-decrypt-pipelined");
  // One cycle to load, and four digits.
  CHECK(chosen(CoreKind::multiplier, "example-multiplier").timing == CoreTiming{5, 5});
  CHECK(failures("test-extra-stage").empty());
}

TEST_CASE("a core may have shares, and serve as two kinds") {
  const std::vector<ConformanceReport> reports = conform("test-two-shares", 1);
  REQUIRE(reports.size() == 2);
  for (const ConformanceReport& report : reports) {
    INFO(report.text());
    CHECK(report.passed());
    CHECK(report.shares == 2);
  }

  CoreBench bench("test-two-shares", CoreKind::aes_encrypt);
  bench.put({});
  const Bytes port = bench.model().port("data_i");
  CHECK(std::ranges::equal(port.first(16), port.last(16)));
  CHECK(std::ranges::count(port, 0) < 8);
}

TEST_CASE("a stuck core is reported by name") {
  CHECK_THROWS_WITH(chosen(CoreKind::aes_encrypt, "test-silent"),
                    "core test-silent did not answer within 100000 cycles");
  CHECK_THROWS_WITH(chosen(CoreKind::aes_encrypt, "test-never-ready"),
                    "core test-never-ready did not become ready within 100000 cycles");
  CHECK_THAT(failures("test-silent")["answers"], ContainsSubstring("did not answer"));
  CHECK_THAT(failures("test-tiring")["random inputs"], ContainsSubstring("did not answer"));
}

TEST_CASE("conformance finds each fault in the check that is meant for it") {
  auto wrong = failures("test-wrong-answer");
  CHECK_THAT(wrong["random inputs"], ContainsSubstring(" gave "));
  CHECK_FALSE(wrong.contains("known answers"));

  auto drops = failures("test-drops-results");
  CHECK_THAT(drops["back-pressure"], ContainsSubstring("withdrawn"));
  CHECK_FALSE(drops.contains("random inputs"));

  auto late = failures("test-reads-late");
  CHECK(late.size() == 1);
  CHECK(late.contains("inputs outside the handshake"));

  CHECK(failures("test-keeps-jobs").contains("reset in mid-job"));
  CHECK_THAT(failures("test-fatal")["random inputs"], ContainsSubstring("test-fatal stopped"));

  CHECK_THAT(conform("multiplier", CoreKind::aes4, 1).text(),
             ContainsSubstring("FAIL  ports: port data_i of core multiplier has 64 bits"));
  CHECK_THAT(conform("aes-encrypt-round", CoreKind::aes_decrypt, 1).text(),
             ContainsSubstring("FAIL  known answers"));
  CHECK_THROWS_AS(conform("nothing", 1), InputError);
}

TEST_CASE("an idle core is not clocked, also after a reset in mid-job") {
  CoreBench bench("aes-encrypt-round", CoreKind::aes_encrypt);
  // Only a model that is clocked has its clock raised.
  const auto is_clocked = [&] {
    bench.model().port("clk_i")[0] = 0;
    bench.core().tick(nullptr, true);
    bench.clock();
    return bench.model().port("clk_i")[0] == 1;
  };
  CHECK_FALSE(is_clocked());
  bench.put({});
  CHECK(is_clocked());
  bench.take();
  CHECK_FALSE(is_clocked());
  bench.put({});
  bench.reset();
  CHECK_FALSE(is_clocked());
}

TEST_CASE("two different cores give the same data and cycles with waveforms on and off") {
  const auto plain = run_pair({});
  REQUIRE(plain.size() > 20);

  const ScratchFile fst(".fst");
  CHECK(run_pair(Waveform{fst.path}) == plain);
  CHECK(std::filesystem::file_size(fst.path) > 4 * kib);

  const ScratchFile vcd(".vcd");
  CHECK(run_pair(Waveform{vcd.path, 50 * nanosecond, second + 150 * nanosecond}) == plain);
  const std::string text = vcd.text();
  for (const char* part :
       {"1ps", "module cipher", "module sponge", " valid_q ", "\n#50000\n", "\n#1000000150000\n"}) {
    INFO(part);
    CHECK(text.contains(part));
  }
  for (const char* time : {"\n#49000\n", "\n#1000000151000\n"}) {
    CHECK_FALSE(text.contains(time));
  }

  CHECK(run_pair(Waveform{vcd.path, 2 * second}) == plain);
  CHECK(vcd.text().contains("$enddefinitions"));
}

TEST_CASE("a waveform shows each value in the cycle that has it") {
  const ScratchFile vcd(".vcd");
  {
    CoreBench bench("multiplier", CoreKind::multiplier, 0, Waveform{vcd.path});
    bench.put({{0b11}, {0b111}});
    bench.take();
  }
  const std::string text = vcd.text();
  const auto first_time_of = [&](unsigned value) {
    const std::size_t found = text.find(fmt::format("b{:064b} ", value));
    REQUIRE(found != std::string::npos);
    return std::stoull(text.substr(text.rfind("\n#", found) + 2));
  };
  CHECK(first_time_of(0b111) == 0);
  CHECK(first_time_of(0b1001) == CoreBench::period);
}

TEST_CASE("an unusable waveform file or block name is refused") {
  CHECK_THROWS_WITH(ClockDomain(Waveform{"waves.txt"}), ContainsSubstring(".fst or .vcd"));
  const ScratchFile missing("");
  CHECK_THROWS_WITH(ClockDomain(Waveform{missing.path / "a.fst"}),
                    ContainsSubstring("cannot write"));
  CHECK_THROWS_WITH(ClockDomain().add("aes", "core"), ContainsSubstring("aes-encrypt-round"));
}

TEST_CASE("the synthesised flip-flops are those that the designs call for") {
  const auto flip_flops = [](std::string_view block) {
    const protection::SynthesisFigures* figures = protection::synthesised(block);
    return figures != nullptr ? figures->flip_flops : 0;
  };
  // Ten states, nine round keys and ten valid bits.
  CHECK(flip_flops("aes-encrypt-pipelined") == 19 * 128 + 10);
  // The state, a count of rounds, busy and valid.
  CHECK(flip_flops("ascon-3") == 320 + 4 + 2);
  CHECK(flip_flops("multiplier") == 64 + 1);
  CHECK(protection::synthesised("test-silent") == nullptr);
}

}  // namespace
}  // namespace memgrove::rtl
