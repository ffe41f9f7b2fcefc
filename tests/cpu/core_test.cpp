// The core's timing, its use of the caches, and the ways in which a run ends.
#include <list>
#include <map>

#include "cpu/code_cache.hpp"
#include "rig.hpp"
#include "support/catch.hpp"

namespace memgrove::cpu::test {
namespace {

TEST_CASE("misses, write-backs and fences take the time worked out by hand") {
  const Rig rig(guest("timed"));
  simulate();
  constexpr std::uint64_t instructions = 20 + 2 * 999;
  constexpr std::uint64_t to_memory = 2 + 10 + 100;
  // Two fetches and three loads miss. Two fences follow their cbo by a cycle, and the exit by two.
  constexpr std::uint64_t cycles =
      instructions + 5 * to_memory + 2 * (to_memory - 1) + (to_memory - 2);
  CHECK(rig.core.ending().reason == Reason::finished);
  CHECK(rig.core.instructions() == instructions);
  CHECK(rig.core.finished_at() == cycles * nanosecond);
  CHECK(bus::now() == cycles * nanosecond);
  CHECK(rig.l1i.statistics().accesses == 2);
  CHECK(rig.l1d.statistics().accesses == 7);
  CHECK(rig.l2.statistics().write_backs == 3);
  // Only the cbo are transactions.
  CHECK(rig.data_link.blocking_calls == 3);
}

TEST_CASE("a limit stops the run at any instruction, with no drift in its time") {
  std::list<Rig> rigs;
  for (const std::uint64_t limit : {1, 2, 3, 4, 5, 6}) {
    rigs.emplace_back(guest("timed"), RigSettings{.control = {.windows = {.limit = limit}}});
  }
  const Rig shorter(scenario("spin"), {.core = {}, .control = {.windows = {.limit = 1'000'000}}});
  const Rig longer(scenario("spin"), {.core = {}, .control = {.windows = {.limit = 4'000'000}}});
  simulate();

  std::vector<Time> times;
  for (const Rig& rig : rigs) {
    CHECK(rig.core.ending().reason == Reason::limit);
    times.push_back(rig.core.finished_at() / nanosecond);
  }
  // The sixth is a cbo.clean, and the run ends when memory has acknowledged it.
  CHECK(times == std::vector<Time>{113, 114, 227, 228, 229, 229 + 112});
  CHECK(longer.core.instructions() == 4'000'000);
  CHECK(longer.core.finished_at() - shorter.core.finished_at() == 1000 * microsecond);
}

TEST_CASE("the counters read cycles, nanoseconds and instructions") {
  const Rig rig(scenario("counters"), {.core = {}});
  const Rig narrow(scenario("counters"), {.timing = Timing::at, .core = blocking(3 * gigahertz)});
  const Rig wide(scenario("counters"), {.timing = Timing::at, .core = {}});
  simulate();
  CHECK(rig.output() == "3000 1000 3000");
  CHECK(narrow.output() == "3000 1000 3000");
  // Each of three reads waits for the one before. Then come li, 1,498 decrements that each need the
  // last, and a branch. The li enters a quarter of a cycle after the third read.
  CHECK_THAT(wide.output(), Catch::Matchers::Matches("150[23] 50[01] 3000"));
}

TEST_CASE("serving hits in the core changes no result, time or count") {
  // A transaction always costs its delay, so the times can agree only if a hit has none.
  cache::CacheSettings l1{.size = kib, .ways = 2, .latency = 0};
  std::list<Rig> rigs;
  for (const os::Program& program : {guest("random_instructions", {"2", "3"}), scenario("rewrite"),
                                     scenario("rewrite_without_fence")}) {
    rigs.emplace_back(program, RigSettings{.l1 = l1, .offers_lines = true});
    rigs.emplace_back(program, RigSettings{.l1 = l1, .offers_lines = false});
  }
  l1.prefetcher = cache::Prefetching::next_line;
  for (const bool offers_lines : {true, false}) {
    rigs.emplace_back(scenario("scribble"), RigSettings{.l1 = l1, .offers_lines = offers_lines});
  }
  simulate();
  for (auto next = rigs.begin(); next != rigs.end();) {
    const Rig& served = *next++;
    const Rig& sent = *next++;
    CHECK(served.process.exit_code() == 0);
    CHECK(served.output() == sent.output());
    CHECK(counts_of(served) == counts_of(sent));
    CHECK(sent.data_link.blocking_calls >= sent.l1d.statistics().accesses);
    CHECK(served.data_link.blocking_calls < sent.data_link.blocking_calls);
  }
}

TEST_CASE("the core runs the code that its instruction cache holds") {
  const Rig fenced(scenario("rewrite"));
  const Rig unfenced(scenario("rewrite_without_fence"));
  simulate();
  CHECK(fenced.output() == "2 4 6 8 10 12 ");
  CHECK(unfenced.output() == "1 1 2 100");
}

TEST_CASE("a program may have more code than the core keeps decoded") {
  static_assert(CodeCache::most_lines * line_bytes < 4 * 600'000UL);
  const Rig rig(scenario("long_code"));
  simulate();
  CHECK(rig.output() == output_of_qemu(scenario("long_code")));
}

TEST_CASE("a fault is reported with its cause and pc") {
  const std::map<std::string, std::string> causes{
      {"null_read", "wild read of address 0x8"},
      {"read_past_page", "wild read of address 0x20001000"},
      {"read_hidden", "wild read of address 0x20000000"},
      {"write_read_only", "wild write of address 0x20000000"},
      {"atomic_read_only", "wild write of address 0x20000000"},
      {"misaligned_atomic", "misaligned atomic access to 0x20000004"},
      {"wild_clean", "wild read of address 0x40"},
      {"fetch_withdrawn", "wild fetch of address 0x20000008"},
      {"fetch_unmapped", "wild fetch of address 0x20000008"},
      {"fetch_moved", "wild fetch of address 0x20000008"},
      {"fetch_past_page", "wild fetch of address 0x20001000"},
      {"breakpoint", "breakpoint (ebreak)"},
      {"illegal_halfword", "illegal instruction 0x0000"},
      {"privileged", "illegal instruction 0x30200073"},
      {"unknown_csr", "illegal instruction 0x000022f3"},
      {"write_counter", "illegal instruction 0xc002a073"},
      {"static_rounding", "illegal instruction: fadd.d with a reserved rounding mode"},
      {"dynamic_rounding", "illegal instruction: fadd.d with a reserved rounding mode"},
  };
  std::map<std::pair<std::string, Timing>, Rig> rigs;
  for (const auto& [name, cause] : causes) {
    for (const Timing timing : {Timing::lt, Timing::at}) {
      rigs.try_emplace({name, timing}, scenario(name), RigSettings{.timing = timing});
    }
  }
  const Rig aborted(scenario("abort"));
  simulate();
  for (const auto& [key, rig] : rigs) {
    const std::string& name = key.first;
    INFO(name);
    CHECK(rig.core.ending().reason == Reason::fault);
    CHECK(rig.core.ending().message == causes.at(name) + " at pc " + rig.output());
    CHECK(rig.violations() == no_violations);
  }
  CHECK(aborted.core.ending().reason == Reason::fault);
  CHECK_THAT(aborted.core.ending().message, ContainsSubstring(" at pc 0x"));
}

TEST_CASE("an error from the bus ends the run at the instruction that met it") {
  const Rig loose(scenario("refused_read"));
  const Rig approximate(scenario("refused_read"), {.timing = Timing::at});
  simulate();
  for (const Rig* rig : {&loose, &approximate}) {
    CHECK(rig->core.ending().reason == Reason::bus_error);
    CHECK_THAT(rig->core.ending().message, ContainsSubstring("TLM_GENERIC_ERROR_RESPONSE"));
    CHECK(rig->core.ending().message.ends_with(" at pc " + rig->output()));
    CHECK(rig->violations() == no_violations);
  }
}

TEST_CASE("a window reports a corrupted load, hit or miss, before any later output") {
  const Rig missed(scenario("corrupted_miss"), {.timing = Timing::at});
  const Rig hit(scenario("corrupted_hit"), {.timing = Timing::at});
  const Rig copied(scenario("corrupted_output"), {.timing = Timing::at});
  simulate();
  for (const Rig* rig : {&missed, &hit, &copied}) {
    CHECK(rig->core.ending().reason == Reason::fault);
    CHECK_THAT(rig->core.ending().message, ContainsSubstring("holds 5a00 in place of 0000"));
    CHECK(rig->violations() == no_violations);
  }
  CHECK(missed.core.ending().message.ends_with(" at pc " + missed.output()));
  CHECK(hit.core.ending().message.ends_with(" at pc " + hit.output()));
  CHECK(copied.output().empty());
}

TEST_CASE("a window of one takes the time of the loosely timed core") {
  // Nothing is evicted, so no two requests compete for a cache, which would cost only in AT.
  std::list<Rig> rigs;
  for (const std::uint64_t clock : {gigahertz, 3 * gigahertz}) {
    for (const os::Program& program : {guest("timed"), scenario("library")}) {
      for (const Timing timing : {Timing::lt, Timing::at}) {
        rigs.emplace_back(program, RigSettings{.timing = timing,
                                               .core = blocking(clock),
                                               .l1 = {.size = mib},
                                               .l2 = {.size = mib, .latency = 10}});
      }
    }
  }
  simulate();
  for (auto next = rigs.begin(); next != rigs.end();) {
    const Rig& loose = *next++;
    const Rig& approximate = *next++;
    CHECK(approximate.core.ending().reason == Reason::finished);
    CHECK(counts_of(approximate) == counts_of(loose));
  }
}

TEST_CASE("any window over any caches computes what the loosely timed core does") {
  Random random(1, Stream::test);
  std::list<Rig> rigs;
  constexpr std::size_t variants = 5;
  for (const os::Program& program : {scenario("rewrite"), scenario("scribble")}) {
    rigs.emplace_back(program);
    for (std::size_t variant = 0; variant < variants; ++variant) {
      const cache::CacheSettings l1{.size = kib << random.below(4),
                                    .ways = 2,
                                    .write_buffer = 1 + random.below(4),
                                    .mshrs = 1 + random.below(8),
                                    .prefetcher = static_cast<cache::Prefetching>(random.below(3))};
      rigs.emplace_back(program,
                        RigSettings{.timing = Timing::at,
                                    .core = {.width = 1 + random.below(8),
                                             .window = 1 + random.below(4 << 2 * variant),
                                             .store_buffer = random.below(1 + 4 * variant)},
                                    .l1 = l1,
                                    .l2 = {.size = 8 * kib},
                                    .memory = {.style = memgrove::test::TargetStyle::mixed,
                                               .jitter = 80 * nanosecond},
                                    .offers_lines = variant != 2,
                                    .control = {.windows = {.skip = variant * 500}}});
    }
  }
  simulate();
  for (auto next = rigs.begin(); next != rigs.end();) {
    const Rig& loose = *next++;
    for (std::size_t variant = 0; variant < variants; ++variant) {
      const Rig& approximate = *next++;
      INFO(approximate.name() << ": " << approximate.core.ending().message);
      CHECK(approximate.process.exit_code() == 0);
      CHECK(approximate.output() == loose.output());
      CHECK(approximate.core.instructions() == loose.core.instructions());
      CHECK(approximate.violations() == no_violations);
    }
  }
}

TEST_CASE("cbo are posted, and a fence waits for them all") {
  const Rig rig(guest("marked"), {.timing = Timing::at});
  simulate();
  // Two stores hit, and enter a quarter of a cycle apart. Each cbo goes out when all before it has
  // ended: at 1.25 and 2.25 ns. The second is acknowledged 112 ns later, and the fence and the mark
  // then take a cycle and a quarter.
  CHECK(rig.core.measured_items() == 6);
  CHECK(rig.core.measured_time() == 2250 + 112'000 + 1250);
}

// `marked` begins a region in its instruction 6 and ends it in 12, has a second from 13 to 15, and
// exits in 18.
TEST_CASE("the measured part is the first region that outlasts the warm-up, up to the limit") {
  struct Case {
    bus::RunWindows windows;
    std::uint64_t before;
    std::uint64_t measured;
    std::uint64_t run;
    std::size_t warnings;
  };
  const std::vector<Case> cases{{{}, 6, 6, 18, 1},
                                {{.skip = 3, .warmup = 2}, 6, 6, 18, 1},
                                {{.skip = 7, .warmup = 1}, 8, 4, 18, 1},
                                {{.skip = 12}, 13, 2, 18, 0},
                                {{.warmup = 2, .limit = 3}, 2, 3, 5, 0},
                                {{.limit = 9}, 6, 3, 9, 0}};
  std::list<Rig> rigs;
  for (const Case& one : cases) {
    for (const Timing timing : {Timing::lt, Timing::at}) {
      rigs.emplace_back(guest("marked"),
                        RigSettings{.timing = timing, .control = {.windows = one.windows}});
    }
  }
  const Rig past_regions(guest("marked"), {.control = {.windows = {.warmup = 15}}});
  const Rig past_end(guest("marked"), {.control = {.windows = {.skip = 9, .warmup = 9}}});
  simulate();
  std::size_t index = 0;
  for (const Rig& rig : rigs) {
    const Case& expected = cases[index++ / 2];
    INFO(rig.name() << ": " << rig.core.ending().message);
    CHECK(rig.core.items_before_measuring() == expected.before);
    CHECK(rig.core.measured_items() == expected.measured);
    CHECK(rig.core.instructions() == expected.run);
    CHECK(rig.core.measured_region() == (expected.run >= 6));
    CHECK(rig.core.ending().reason == (expected.run == 18 ? Reason::finished : Reason::limit));
    CHECK(rig.warnings.size() == expected.warnings);
  }
  CHECK_THAT(refusal_of(past_regions.core), ContainsSubstring("ends within these 15 instructions"));
  CHECK_THAT(refusal_of(past_end.core), ContainsSubstring("nothing to measure of the 18"));
}

TEST_CASE("the platform hears of the measured part when nothing is in flight") {
  std::vector<std::string> heard;
  std::optional<Rig> rig;
  const auto listener = [&](const std::string& what) {
    return [&, what] {
      heard.push_back(fmt::format("{} after {} with {} requests", what, rig->core.instructions(),
                                  rig->memory.requests.size()));
      CHECK_FALSE(sc_core::sc_pending_activity());
    };
  };
  rig.emplace(guest("marked"), RigSettings{.timing = Timing::at,
                                           .control = {.windows = {.skip = 3},
                                                       .start_measuring = listener("start"),
                                                       .stop_measuring = listener("stop")}});
  simulate();
  // The skip leaves the caches cold, so one line of code and two of data are read.
  // Each cbo then makes a write and an order.
  CHECK(heard == std::vector<std::string>{"start after 3 with 0 requests",
                                          "start after 6 with 3 requests",
                                          "stop after 12 with 7 requests"});
  CHECK(rig->core.measured_time() == 115'500);
  CHECK(rig->process.exit_code() == 0);
}

// Interrupts an endless loop at the tenth heartbeat, and returns the instructions run by then.
std::uint64_t instructions_in_ten_heartbeats(Time quantum, Timing timing = Timing::lt) {
  std::vector<std::uint64_t> heard;
  const auto heartbeat = [&heard](std::uint64_t instructions) {
    heard.push_back(instructions);
    return heard.size() < 10;
  };
  const Rig rig(scenario("spin"), {.timing = timing, .control = {.heartbeat = heartbeat}});
  simulate(quantum);
  CHECK(rig.core.ending().reason == Reason::interrupted);
  CHECK(heard.back() == rig.core.instructions());
  return heard.back();
}

TEST_CASE("the heartbeat comes with each quantum") {
  CHECK(instructions_in_ten_heartbeats(100 * microsecond) < 1'000'000);
  CHECK(bus::now() / (100 * microsecond) == 10);
}

TEST_CASE("the heartbeat comes even within a long quantum") {
  CHECK(instructions_in_ten_heartbeats(second) / 1'000'000 == 10);
}

TEST_CASE("a window's heartbeat does not depend on the quantum") {
  CHECK(instructions_in_ten_heartbeats(second, Timing::at) / 65'536 == 9);
}

}  // namespace
}  // namespace memgrove::cpu::test
