// Translation to host code changes nothing but the host's time.
#include "cpu/host_code.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/container_hash/hash.hpp>

#include "rig.hpp"
#include "support/catch.hpp"

namespace memgrove::cpu::test {
namespace {

// What a run leaves behind. The lengthy parts are hashed.
struct Outcome {
  std::array<std::uint64_t, isa::discard + 2> state;
  std::array<std::uint64_t, 14> counts;
  Time measured_time;
  Reason reason;
  std::array<char, 200> message;
  std::size_t output;
  std::size_t memory;
  std::uint64_t instructions;
  std::uint64_t in_host_code;
};

void record(const Rig& rig, Outcome& outcome) {
  const isa::Hart& hart = rig.core.hart();
  std::copy_n(hart.registers.begin(), isa::discard, outcome.state.begin());
  outcome.state[isa::discard] = hart.float_flags;
  outcome.state[isa::discard + 1] = hart.float_rounding;
  for (std::size_t i = 0; const std::uint64_t count : counts_of(rig)) {
    outcome.counts.at(i++) = count;
  }
  outcome.measured_time = rig.core.measured_time();
  outcome.reason = rig.core.ending().reason;
  rig.core.ending().message.copy(outcome.message.data(), outcome.message.size() - 1);
  outcome.output = boost::hash_value(rig.output());
  outcome.memory = boost::hash_value(rig.memory.bytes);
  outcome.instructions = rig.core.instructions();
  outcome.in_host_code = rig.core.retired_in_host_code();
}

// In a process of its own, since rigs that share a kernel may change the order in which each
// other's events of one instant happen.
Outcome run_alone(const os::Program& program, const RigSettings& settings) {
  void* shared =
      mmap(nullptr, sizeof(Outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  REQUIRE(shared != MAP_FAILED);
  const pid_t child = fork();
  if (child == 0) {
    [&]() noexcept {
      const Rig rig(program, settings);
      simulate();
      record(rig, *static_cast<Outcome*>(shared));
      _exit(0);
    }();
  }
  int status = -1;
  waitpid(child, &status, 0);
  const Outcome outcome = *static_cast<Outcome*>(shared);
  munmap(shared, sizeof(Outcome));
  REQUIRE(status == 0);
  return outcome;
}

// Runs programs on two cores that differ only in how the host runs them.
class Comparison {
 public:
  Outcome check(const os::Program& program, RigSettings settings) {
    INFO("run " << ++runs_ << ": " << program.path.filename() << " " << program.arguments.front());
    const Outcome translated = run_alone(program, settings);
    settings.core.execution = Execution::interpreted;
    const Outcome interpreted = run_alone(program, settings);
    CHECK(translated.state == interpreted.state);
    CHECK(translated.counts == interpreted.counts);
    CHECK(translated.measured_time == interpreted.measured_time);
    CHECK(translated.reason == interpreted.reason);
    CHECK(std::string(translated.message.data()) == interpreted.message.data());
    CHECK(translated.output == interpreted.output);
    CHECK(translated.memory == interpreted.memory);
    CHECK(interpreted.in_host_code == 0);
    in_host_code_ += translated.in_host_code;
    instructions_ += translated.instructions;
    return translated;
  }

  // Host code must have had this share of all the instructions.
  void check_share(double least) const {
    CHECK(double(in_host_code_) >= (HostCode::is_available() ? least * double(instructions_) : 0));
  }

 private:
  unsigned runs_ = 0;
  std::uint64_t in_host_code_ = 0;
  std::uint64_t instructions_ = 0;
};

TEST_CASE("host code gives the interpreter's state, time and counts on any core and caches") {
  Random random(1, Stream::test);
  Comparison comparison;
  for (const os::Program& program : {guest("random_instructions", {"4", "2"}), scenario("library"),
                                     scenario("scribble"), scenario("counters")}) {
    for (std::uint64_t variant = 0; variant < 6; ++variant) {
      comparison.check(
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
  comparison.check_share(0.5);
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
  Comparison comparison;
  for (const Timing timing : {Timing::lt, Timing::at}) {
    for (const auto prefetcher : {cache::Prefetching::none, cache::Prefetching::next_line}) {
      comparison.check(scenario("sprawl"),
                       {.timing = timing, .l1 = {.size = 4 * kib, .prefetcher = prefetcher}});
    }
  }
  comparison.check_share(0.3);
}

TEST_CASE("host code runs rewritten code exactly when the interpreter does") {
  Comparison comparison;
  for (const char* name : {"rewrite", "rewrite_without_fence", "rewrite_while_hot"}) {
    for (const Timing timing : {Timing::lt, Timing::at}) {
      for (const std::uint64_t hot : {0, 20}) {
        comparison.check(scenario(name),
                         RigSettings{.timing = timing, .core = {.hot_arrivals = hot}});
      }
    }
  }
  comparison.check(scenario("rewrite_while_hot"),
                   RigSettings{.core = {}, .control = {.windows = {.skip = 50'000}}});
  comparison.check_share(0.3);
}

TEST_CASE("host code stops at a fault with the interpreter's state") {
  Comparison comparison;
  const auto check = [&](const char* name, Timing timing) {
    const Outcome outcome =
        comparison.check(scenario(name), {.timing = timing, .core = {.hot_arrivals = 0}});
    CHECK_THAT(outcome.message.data(), ContainsSubstring(" at pc 0x"));
  };
  for (const char* name :
       {"walk_off_page", "read_past_page", "read_hidden", "write_read_only", "fetch_withdrawn",
        "fetch_unmapped", "fetch_moved", "fetch_past_page", "illegal_halfword", "static_rounding",
        "dynamic_rounding", "refused_read", "misaligned_atomic"}) {
    check(name, Timing::lt);
    check(name, Timing::at);
  }
  check("corrupted_hit", Timing::at);
  comparison.check_share(0.2);
}

TEST_CASE("host code stops at a limit on any instruction") {
  Comparison comparison;
  for (std::uint64_t limit = 20'000; limit < 20'040; ++limit) {
    const RigSettings settings{.timing = limit % 3 == 0 ? Timing::at : Timing::lt,
                               .core = {.hot_arrivals = 3},
                               .l1 = {.size = 32 * kib},
                               .control = {.windows = {.limit = limit}}};
    CHECK(comparison.check(scenario("library"), settings).instructions == limit);
  }
  comparison.check_share(0.3);
}

}  // namespace
}  // namespace memgrove::cpu::test
