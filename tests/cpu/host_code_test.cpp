// Translation to host code changes nothing but the host's time.
#include "cpu/host_code.hpp"

#include "rig.hpp"
#include "support/catch.hpp"

namespace memgrove::cpu::test {
namespace {

// One program on two cores that differ only in how the host runs it.
class Pair {
 public:
  Pair(const os::Program& program, const RigSettings& settings)
      : name_(fmt::format("{} {}", program.path.filename().string(),
                          program.arguments.empty() ? "" : program.arguments.front())),
        translated_(program, settings),
        interpreted_(program, interpreting(settings)) {}

  const Core& core() const { return translated_.core; }

  void check() const {
    INFO(name_ << " on " << translated_.name());
    const isa::Hart& hart = translated_.core.hart();
    const isa::Hart& expected = interpreted_.core.hart();
    CHECK(std::equal(hart.registers.begin(), hart.registers.begin() + isa::discard,
                     expected.registers.begin()));
    CHECK(hart.float_flags == expected.float_flags);
    CHECK(hart.float_rounding == expected.float_rounding);
    CHECK(counts_of(translated_) == counts_of(interpreted_));
    CHECK(translated_.core.measured_time() == interpreted_.core.measured_time());
    CHECK(translated_.core.ending().reason == interpreted_.core.ending().reason);
    CHECK(translated_.core.ending().message == interpreted_.core.ending().message);
    CHECK((translated_.output() == interpreted_.output()));
    CHECK((translated_.memory.bytes == interpreted_.memory.bytes));
    CHECK(interpreted_.core.retired_in_host_code() == 0);
  }

 private:
  static RigSettings interpreting(RigSettings settings) {
    settings.core.execution = Execution::interpreted;
    return settings;
  }

  std::string name_;
  Rig translated_;
  Rig interpreted_;
};

// Checks every pair, and that host code had at least this share of all their instructions.
void simulate_and_check(const std::list<Pair>& pairs, double least_share) {
  simulate();
  std::uint64_t in_host_code = 0;
  std::uint64_t all = 0;
  for (const Pair& pair : pairs) {
    pair.check();
    in_host_code += pair.core().retired_in_host_code();
    all += pair.core().instructions();
  }
  CHECK(double(in_host_code) >= (HostCode::is_available() ? least_share * double(all) : 0));
}

TEST_CASE("host code gives the interpreter's state, time and counts on any core and caches") {
  Random random(1, Stream::test);
  std::list<Pair> pairs;
  for (const os::Program& program : {guest("random_instructions", {"4", "2"}), scenario("library"),
                                     scenario("scribble"), scenario("counters")}) {
    for (std::uint64_t variant = 0; variant < 6; ++variant) {
      pairs.emplace_back(
          program, RigSettings{.timing = variant % 2 == 0 ? Timing::lt : Timing::at,
                               .core = {.clock = (500 + random.below(3000)) * megahertz,
                                        .width = 1 + random.below(8),
                                        .window = 1 + random.below(4 << variant),
                                        .store_buffer = random.below(8),
                                        .hot_arrivals = variant / 2 * variant,
                                        // The first two run out of room again and again.
                                        .host_code_bytes = variant < 2 ? 100 * kib : mib},
                               .l1 = {.size = 2 * kib << random.below(4),
                                      .ways = 1U << random.below(4),
                                      .prefetcher = static_cast<cache::Prefetching>(variant % 3)},
                               .control = {.windows = {.skip = variant * 400, .limit = 500'000}}});
    }
  }
  simulate_and_check(pairs, 0.5);
}

TEST_CASE("a window keeps step at the same instructions, however the host runs them") {
  std::list<Rig> rigs;
  std::array<std::vector<std::uint64_t>, 2> heard;
  for (const Execution execution : {Execution::translated, Execution::interpreted}) {
    const auto heartbeat = [&steps = heard.at(rigs.size())](std::uint64_t instructions) {
      steps.push_back(instructions);
      return true;
    };
    rigs.emplace_back(scenario("sprawl"), RigSettings{.timing = Timing::at,
                                                      .core = {.execution = execution},
                                                      .control = {.heartbeat = heartbeat}});
  }
  simulate();
  CHECK(rigs.front().output() == output_of_qemu(scenario("sprawl")));
  CHECK(heard[0] == heard[1]);
  REQUIRE(heard[0].size() > 4);
  CHECK(heard[0][4] == 1 + 4 * 65'536);
}

TEST_CASE("host code goes on after misses with the interpreter's state, time and counts") {
  std::list<Pair> pairs;
  for (const Timing timing : {Timing::lt, Timing::at}) {
    for (const auto prefetcher : {cache::Prefetching::none, cache::Prefetching::next_line}) {
      pairs.emplace_back(
          scenario("sprawl"),
          RigSettings{.timing = timing, .l1 = {.size = 4 * kib, .prefetcher = prefetcher}});
    }
  }
  simulate_and_check(pairs, 0.3);
}

TEST_CASE("host code runs rewritten code exactly when the interpreter does") {
  std::list<Pair> pairs;
  for (const char* name : {"rewrite", "rewrite_without_fence", "rewrite_while_hot"}) {
    for (const Timing timing : {Timing::lt, Timing::at}) {
      for (const std::uint64_t hot : {0, 20}) {
        pairs.emplace_back(scenario(name),
                           RigSettings{.timing = timing, .core = {.hot_arrivals = hot}});
      }
    }
  }
  pairs.emplace_back(scenario("rewrite_while_hot"),
                     RigSettings{.core = {}, .control = {.windows = {.skip = 50'000}}});
  simulate_and_check(pairs, 0.3);
}

TEST_CASE("host code stops at a fault with the interpreter's state") {
  std::list<Pair> pairs;
  for (const char* name :
       {"walk_off_page", "read_past_page", "read_hidden", "write_read_only", "fetch_withdrawn",
        "fetch_unmapped", "fetch_moved", "fetch_past_page", "illegal_halfword", "static_rounding",
        "dynamic_rounding", "refused_read", "misaligned_atomic"}) {
    for (const Timing timing : {Timing::lt, Timing::at}) {
      pairs.emplace_back(scenario(name),
                         RigSettings{.timing = timing, .core = {.hot_arrivals = 0}});
    }
  }
  pairs.emplace_back(scenario("corrupted_hit"),
                     RigSettings{.timing = Timing::at, .core = {.hot_arrivals = 0}});
  simulate_and_check(pairs, 0.2);
  for (const Pair& pair : pairs) {
    CHECK_THAT(pair.core().ending().message, ContainsSubstring(" at pc 0x"));
  }
}

TEST_CASE("host code stops at a limit on any instruction") {
  std::list<Pair> pairs;
  for (std::uint64_t limit = 20'000; limit < 20'040; ++limit) {
    pairs.emplace_back(scenario("library"),
                       RigSettings{.timing = limit % 3 == 0 ? Timing::at : Timing::lt,
                                   .core = {.hot_arrivals = 3},
                                   .l1 = {.size = 32 * kib},
                                   .control = {.windows = {.limit = limit}}});
  }
  simulate_and_check(pairs, 0.3);
  for (std::uint64_t limit = 20'000; const Pair& pair : pairs) {
    CHECK(pair.core().instructions() == limit++);
  }
}

}  // namespace
}  // namespace memgrove::cpu::test
