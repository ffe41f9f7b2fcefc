#include "traffic/player.hpp"

#include <set>

#include "support/catch.hpp"
#include "support/protocol_checker.hpp"
#include "support/scripted_memory.hpp"
#include "traffic/pattern_source.hpp"

namespace memgrove::traffic {
namespace {

using bus::Timing;
using Reason = bus::Ending::Reason;
using test::TargetStyle;
using trace::Request;
using Times = std::vector<Time>;

constexpr std::uint64_t memory_bytes = 4 * kib;
constexpr Time ns = nanosecond;

Request read_at(std::optional<std::uint64_t> cycle = {}) {
  return {0, line_bytes, false, cycle};
}

Request write_at(std::optional<std::uint64_t> cycle = {}) {
  return {0, line_bytes, true, cycle};
}

// A cycle takes 1 ns and memory 50 ns.
struct Scenario {
  std::vector<Request> requests{};
  TrafficSettings settings{.clock = gigahertz};
  bus::RunWindows windows{};
  test::MemoryScript script{};
  bool ends_damaged = false;
  bool is_interrupted = false;
  std::uint64_t seed = 1;
};

class Rig : public trace::RequestSource {
 public:
  Rig(const Scenario& scenario, Timing timing)
      : player(sc_core::sc_gen_unique_name("player"), *this, scenario.settings, memory_bytes,
               scenario.seed, timing,
               {.windows = scenario.windows,
                .heartbeat = [this](std::uint64_t) { return !scenario_.is_interrupted; },
                .start_measuring = [this] { starts.push_back(bus::now()); }}),
        memory(sc_core::sc_gen_unique_name("memory"), memory_bytes, scenario.script),
        scenario_(scenario) {
    player.downstream.bind(checker.upstream);
    checker.downstream.bind(memory.socket);
  }

  bool next(Request& request) override {
    if (taken_ < scenario_.requests.size()) {
      request = scenario_.requests[taken_++];
      return true;
    }
    if (scenario_.ends_damaged) {
      throw InputError("list: damaged");
    }
    return false;
  }
  std::string position() const override { return fmt::format("list:{}", taken_); }

  Times issues() const {
    Times times;
    for (const auto& request : memory.requests) {
      times.push_back(request.at);
    }
    return times;
  }

  std::string error() const {
    try {
      if (player.input_error()) {
        std::rethrow_exception(player.input_error());
      }
    } catch (const InputError& refusal) {
      return refusal.what();
    }
    return {};
  }

  void expect(const Times& issue_times, Time measured, Reason reason = Reason::finished) const {
    CAPTURE(player.name());
    CHECK(issues() == issue_times);
    CHECK(player.measured_time() == measured);
    expect_end(reason);
  }

  void expect_end(Reason reason) const {
    CHECK(player.ending().reason == reason);
    CHECK(error().empty() == (reason != Reason::fault));
    CHECK(player.waiting_for().empty());
    CHECK(checker.open_transactions() == 0);
    CAPTURE(checker.violations());
    CHECK(checker.violations().empty());
  }

  Player player;
  test::ProtocolChecker checker{sc_core::sc_gen_unique_name("checker")};
  test::ScriptedMemory memory;
  Times starts;

 private:
  Scenario scenario_;
  std::size_t taken_ = 0;
};

// One scenario in both styles.
struct Both : std::array<Rig, 2> {
  explicit Both(const Scenario& scenario)
      : std::array<Rig, 2>{Rig(scenario, Timing::lt), Rig(scenario, Timing::at)} {}

  void expect(const Times& issue_times, Time measured, Reason reason = Reason::finished) const {
    for (const Rig& rig : *this) {
      rig.expect(issue_times, measured, reason);
    }
  }
};

std::vector<Request> all_of(std::string_view name, TrafficSettings settings, std::uint64_t seed) {
  const Pattern& pattern = find_pattern(name);
  settings.resolve(pattern, memory_bytes);
  PatternSource source(pattern, settings, seed);
  std::vector<Request> requests;
  for (Request request; source.next(request);) {
    requests.push_back(request);
  }
  return requests;
}

// The skip moves cycle 1000 to the start, and the warm-up moves cycle 1020 to its last answer.
void check_windows(Timing timing) {
  const Rig rig({.requests = {read_at(5), read_at(1000), read_at(1010), read_at(1020),
                              read_at(1023), read_at(2000)},
                 .windows = {.skip = 1, .warmup = 2, .limit = 2}},
                timing);
  sc_core::sc_start();
  rig.expect({0, 10 * ns, 60 * ns, 63 * ns}, 53 * ns, Reason::limit);
  CHECK(rig.starts == Times{60 * ns});
  CHECK(rig.player.measured_items() == 2);
}

}  // namespace

TEST_CASE("a request goes out each cycle while there is room, and in order") {
  const Both reads({std::vector(5, read_at()), {.outstanding = 2, .clock = gigahertz}});
  // Writes are posted, but do not pass a read that waits. The run ends with the last of them.
  const Both mixed({{read_at(), write_at(), write_at(), read_at(), write_at()},
                    {.outstanding = 1, .clock = gigahertz}});
  const Both writes({std::vector(3, write_at()), {.posted_writes = 2, .clock = gigahertz}});
  const Both thirds({std::vector(4, read_at()), {.clock = 3 * gigahertz}});
  sc_core::sc_start();
  reads.expect({0, ns, 50 * ns, 51 * ns, 100 * ns}, 150 * ns);
  mixed.expect({0, ns, 2 * ns, 50 * ns, 51 * ns}, 101 * ns);
  writes.expect({0, ns, 50 * ns}, 100 * ns);
  thirds.expect({0, 333, 667, 1000}, 51 * ns);
}

TEST_CASE("each way of answering holds the next request back until it is taken") {
  const auto answered = [](TargetStyle style) {
    return Rig({.requests = {read_at(), write_at(), read_at()},
                .script = {.style = style, .accept_time = 7 * ns}},
               Timing::at);
  };
  const std::array early{answered(TargetStyle::four_phases),
                         answered(TargetStyle::end_request_by_return)};
  const std::array late{answered(TargetStyle::response_by_return),
                        answered(TargetStyle::response_without_end_request),
                        answered(TargetStyle::completed)};
  sc_core::sc_start();
  for (const Rig& rig : early) {
    rig.expect({0, 7 * ns, 14 * ns}, 64 * ns);
  }
  for (const Rig& rig : late) {
    rig.expect({0, 50 * ns, 100 * ns}, 150 * ns);
  }
}

TEST_CASE("an erratic target gets every request, and the same made-up data") {
  Scenario scenario{.requests = all_of("mix", {.requests = 3000}, 1),
                    .settings = {.outstanding = 2, .posted_writes = 1, .clock = gigahertz},
                    .script = {.style = TargetStyle::mixed, .jitter = 20 * ns}};
  const Both both(scenario);
  scenario.seed = 2;
  const Rig reseeded(scenario, Timing::lt);
  sc_core::sc_start();
  for (const Rig& rig : both) {
    rig.expect_end(Reason::finished);
    CHECK(rig.player.measured_items() == 3000);
    CHECK(std::ranges::equal(rig.memory.requests, scenario.requests, {},
                             &test::ScriptedMemory::Request::address, &Request::address));
  }
  CHECK(both[1].memory.most_in_flight == 3);
  CHECK(both[0].memory.bytes == both[1].memory.bytes);
  CHECK(both[0].memory.bytes != reseeded.memory.bytes);
}

TEST_CASE("data that a trace gives is written as given") {
  const std::array<std::uint8_t, 3> data{1, 2, 3};
  const Both both({{{.address = memory_bytes - 3, .length = 3, .is_write = true, .data = data}}});
  sc_core::sc_start();
  for (const Rig& rig : both) {
    CHECK(std::ranges::equal(ConstBytes(rig.memory.bytes).last(3), data));
  }
}

TEST_CASE("timestamps are earliest times, and relative ones carry a delay on") {
  Scenario scenario{{read_at(10), read_at(20), write_at(90), write_at(90), write_at(5)},
                    {.outstanding = 1, .clock = gigahertz}};
  const Both absolute(scenario);
  for (Request& request : scenario.requests) {
    request.keeps_gap = true;
  }
  scenario.requests.pop_back();
  const Both relative(scenario);
  scenario.settings.timestamps = Timestamps::ignore;
  const Both ignored(scenario);
  sc_core::sc_start();
  absolute.expect({10 * ns, 60 * ns, 90 * ns, 91 * ns, 92 * ns}, 142 * ns);
  relative.expect({10 * ns, 60 * ns, 130 * ns, 131 * ns}, 181 * ns);
  ignored.expect({0, 50 * ns, 51 * ns, 52 * ns}, 102 * ns);
}

TEST_CASE("a loosely timed player measures only its window") {
  check_windows(Timing::lt);
}

TEST_CASE("an approximately timed player measures only its window") {
  check_windows(Timing::at);
}

TEST_CASE("measuring starts when the platform has come to rest") {
  const Rig rig({.requests = std::vector(2, write_at()), .windows = {.warmup = 1}}, Timing::at);
  bus::Timer late_work([] {});
  bus::Timer first_work([&] { late_work.arm(80 * ns); });
  first_work.arm(10 * ns);
  sc_core::sc_start();
  rig.expect({0, 80 * ns}, 50 * ns);
  CHECK(rig.starts == Times{80 * ns});
}

TEST_CASE("windows that leave nothing to measure are refused") {
  const Both skipped({.requests = std::vector(2, read_at()), .windows = {.skip = 3}});
  const Both warmed({.requests = std::vector(2, read_at()), .windows = {.skip = 1, .warmup = 1}});
  sc_core::sc_start();
  skipped.expect({}, 0, Reason::fault);
  warmed.expect({0}, 0, Reason::fault);
  for (const Rig& rig : warmed) {
    CHECK(rig.starts.empty());
    CHECK_THAT(rig.error(), ContainsSubstring("run.warmup: 1 and 1 requests leave nothing"));
  }
}

TEST_CASE("bad input ends the run once what is in flight has been answered") {
  const Both damaged({.requests = {read_at(), write_at()}, .ends_damaged = true});
  const Both beyond({{read_at(), {memory_bytes - 63, 64}, read_at()}});
  const Both wrapping({{read_at(), {UINT64_MAX - 63, 64}}});
  const Both late({{read_at(0), read_at(UINT64_MAX)}});
  // The product of this cycle and 1000 ps wraps round to 384 ps.
  const Both wrapping_time({{read_at(0), read_at(18'446'744'073'709'552)}});
  sc_core::sc_start();
  damaged.expect({0, ns}, 51 * ns, Reason::fault);
  for (const Both* both : {&beyond, &wrapping, &late, &wrapping_time}) {
    both->expect({0}, 50 * ns, Reason::fault);
  }
  CHECK(damaged[1].error() == "list: damaged");
  CHECK_THAT(beyond[1].error(), ContainsSubstring("list:2: the 64 bytes at 0xfc1") &&
                                    ContainsSubstring("4KiB") &&
                                    ContainsSubstring("protection.size"));
  CHECK_THAT(late[1].error(), ContainsSubstring("list:2: this request falls beyond the 53 days"));
}

TEST_CASE("an error response or an interruption ends the run") {
  Both failing({{read_at(), write_at(), read_at(), read_at(), read_at()},
                {.outstanding = 2, .clock = gigahertz}});
  Both failing_last({{read_at(), write_at()}});
  for (Both* both : {&failing, &failing_last}) {
    for (Rig& rig : *both) {
      rig.memory.fails = [](const bus::Payload& payload) { return payload.is_write(); };
    }
  }
  const Both interrupted({.requests = std::vector(2000, read_at()), .is_interrupted = true});
  sc_core::sc_start();
  // Blocking transport learns of the error at once, and the base protocol at 51 ns.
  failing[0].expect({0, ns}, 51 * ns, Reason::bus_error);
  failing[1].expect({0, ns, 2 * ns, 50 * ns}, 100 * ns, Reason::bus_error);
  failing_last.expect({0, ns}, 51 * ns, Reason::bus_error);
  for (const Rig& rig : interrupted) {
    rig.expect_end(Reason::interrupted);
    CHECK(rig.player.measured_items() == 1024);
  }
}

TEST_CASE("a run with an unanswered request does not end, and says what it waits for") {
  Rig rig({{read_at(), write_at()}}, Timing::at);
  rig.memory.ignores = [](const bus::Payload& payload) { return payload.is_write(); };
  sc_core::sc_start();
  CHECK(rig.player.ending().reason == Reason::running);
  CHECK(rig.player.waiting_for() == "answers to 0 reads and 1 writes");
}

TEST_CASE("skew sends its share of requests to the lower half, at every scale") {
  constexpr std::uint64_t requests = 20'000;
  std::array<double, 3> shares{};
  for (const Request& request :
       all_of("random", {.requests = requests, .footprint = 3 * line_bytes, .skew = 80}, 1)) {
    shares.at(request.address / line_bytes) += 1.0 / requests;
  }
  CHECK(shares[0] == Approx(0.8 * 0.8).margin(0.01));
  CHECK(shares[1] == Approx(0.8 * 0.2).margin(0.01));
  CHECK(shares[2] == Approx(0.2).margin(0.01));
}

TEST_CASE("patterns stay aligned and within their footprint") {
  const TrafficSettings settings{.requests = 300, .footprint = 100, .request_size = 32};
  const std::vector<Request> stream = all_of("stream", settings, 1);
  const std::vector<Request> mix = all_of("mix", settings, 1);
  REQUIRE(stream.size() == 300);
  std::set<Address> seen;
  for (std::size_t i = 0; i < stream.size(); ++i) {
    CHECK(stream[i].address == i % 3 * 32);
    CHECK_FALSE(stream[i].is_write);
    CHECK(mix[i].is_write == (i % 3 == 2));
    seen.insert(mix[i].address);
  }
  CHECK(seen == std::set<Address>{0, 32, 64});
  CHECK_FALSE(std::ranges::equal(mix, all_of("mix", settings, 2), {}, &Request::address,
                                 &Request::address));
  CHECK_THROWS_WITH(all_of("random", {.footprint = 2 * memory_bytes}, 1),
                    ContainsSubstring("traffic.footprint"));
}

TEST_CASE("the clock is the memory's unless it is given") {
  TrafficSettings automatic;
  TrafficSettings given{.clock = megahertz};
  automatic.resolve(gigahertz);
  given.resolve(gigahertz);
  CHECK(automatic.clock == gigahertz);
  CHECK(given.clock == megahertz);
}

}  // namespace memgrove::traffic
