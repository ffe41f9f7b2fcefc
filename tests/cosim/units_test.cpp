// The RTL units, and the plans on RTL cores, against the modes' own code.

#include <boost/json.hpp>
#include <deque>
#include <sstream>

#include "../protection/elm_table.hpp"
#include "cli/vectors.hpp"
#include "protection/cost.hpp"
#include "protection/failure.hpp"
#include "protection/hardware/twin_core.hpp"
#include "protection/hardware/unit_pool.hpp"
#include "protection/hardware/vector_line.hpp"
#include "random_job.hpp"
#include "rtl/cosim/rtl_sequencer.hpp"
#include "rtl/cosim/verilated_units.hpp"
#include "rtl/verilated/clock_domain.hpp"
#include "support/catch.hpp"

namespace memgrove::protection {
namespace {

EngineSettings in_rtl(std::string_view what, const std::string& core = "pipelined") {
  return {.core = core,
          .rtl = {std::string(what)},
          .rtl_provider = std::make_shared<rtl::VerilatedUnits>()};
}

std::unique_ptr<Mode> keyed(const ModeDefinition& definition) {
  KeyStore keys(1);
  return definition.make(keys, test::longest_random_message);
}

// With the results of the mode's own code.
std::string expected_line(const Mode& mode, const CipherJob& given) {
  JobCopy computed(given);
  computed.job.operation = mode.shape(given).operation;
  mode.execute(computed.job);
  return vector_line(mode, given, computed.job);
}

// Jobs come faster than the unit can take them, and their results are fetched late.
void crowd(const ModeDefinition& definition, const EngineSettings& engine, int jobs) {
  struct Pending {
    std::unique_ptr<JobCopy> copy;
    std::string expected;
    std::unique_ptr<JobCopy> given;
    UnitPool::Ends twin;
    std::unique_ptr<RtlUnit::Ticket> ticket{};
  };
  const auto mode = keyed(definition);
  UnitPool twin(*mode, {.core = engine.core, .masking = engine.masking}, "twin", 1);
  UnitPool pool(*mode, engine, "rtl", 1);
  Random random(7, Stream::test);
  std::deque<Pending> pending;
  Time now = 0;
  for (int job = 0; job < jobs || !pending.empty(); ++job) {
    if (job < jobs) {
      auto copy = test::random_job(definition, random);
      now += random.below(8) == 0 ? random.below(100 * nanosecond) : 0;
      copy->job.nonce_at = now;
      copy->job.data_at = now + random.below(2) * random.below(60 * nanosecond);
      CipherJob& sent = copy->job;
      JobCopy for_twin(sent);
      pending.push_back({std::move(copy), expected_line(*mode, sent),
                         std::make_unique<JobCopy>(sent), twin.start(for_twin.job).ends});
      pending.back().ticket = pool.start(sent).ticket;
    }
    if (job >= jobs || pending.size() > 8) {
      const Pending& oldest = pending.front();
      INFO(oldest.expected);
      if (oldest.given->job.hurried) {
        REQUIRE(oldest.ticket->decrypted() == oldest.twin.decrypted);
      }
      REQUIRE(oldest.ticket->done() == oldest.twin.done);
      REQUIRE(vector_line(*mode, oldest.given->job, oldest.copy->job) == oldest.expected);
      pending.pop_front();
    }
  }
}

TEST_CASE("Overlapping jobs in RTL have the twin's results at the twin's instants") {
  for (const ModeDefinition& mode : mode_catalogue()) {
    for (const auto& [core, jobs] : {std::pair{"pipelined", 400}, {"round", 100}, {"serial", 12}}) {
      for (const std::string_view what :
           std::array<std::string_view, 3>{"units", "cores", mode.name}) {
        INFO(mode.name << " with " << core << " cores, and " << what << " in RTL");
        crowd(mode, in_rtl(what, core), jobs);
      }
    }
  }
}

TEST_CASE("So have jobs on a unit in shares, whether its core is RTL or a twin") {
  for (const char* mode : {"sundae-aes", "aes-lbbb"}) {
    for (const char* what : {"units", mode}) {
      EngineSettings engine = in_rtl(what, "serial");
      engine.masking = CoreMasking::ti;
      crowd(*find_mode(mode), engine, 6);
    }
  }
}

// Records the shares that go into a core and come out of it.
class WatchedCore : public Core {
 public:
  using Sharing = std::vector<std::uint8_t>;

  explicit WatchedCore(std::unique_ptr<Core> core) : core_(std::move(core)) {}

  const CoreData* result() const override { return core_->result(); }
  Shares result_shares() const override { return core_->result_shares(); }
  bool ready(bool taking) override { return core_->ready(taking); }
  void tick(const CoreInput* offered, bool taking) override {
    if (taking && result() != nullptr) {
      results.emplace_back(result_shares().begin(), result_shares().end());
    }
    if (offered != nullptr && ready(taking)) {
      inputs.emplace_back(offered->data_shares.begin(), offered->data_shares.end());
      keys.emplace_back(offered->key_shares.begin(), offered->key_shares.end());
    }
    core_->tick(offered, taking);
  }

  std::vector<Sharing> inputs;
  std::vector<Sharing> keys;
  std::vector<Sharing> results;

 private:
  std::unique_ptr<Core> core_;
};

// Seals 16 bytes of associated data and 256 of message, and shows `check` the core.
void watch_core(const char* name, const EngineSettings& engine,
                const std::function<void(const WatchedCore&)>& check) {
  const auto mode = keyed(*find_mode(name));
  const UnitDesign design(*mode, engine);
  UnitParts parts = engine.rtl_provider->build(design, "");
  auto watched = std::make_unique<WatchedCore>(std::move(parts.cores.front()));
  const WatchedCore& core = *watched;
  parts.cores.front() = std::move(watched);

  std::vector<std::uint8_t> message(256);
  const ConstBytes associated = ConstBytes(message).first(16);
  CipherJob job{
      .operation = Operation::seal, .stored = message, .plain = message, .associated = &associated};
  RtlUnit unit(design, std::move(parts), Lockstep::on);
  unit.dispatch(job, mode->shape(job), 0, 0, 0)->done();
  check(core);
}

TEST_CASE("AES-LBBB makes the 19 calls that its paper counts, and SUNDAE 34") {
  for (const char* what : {"none", "units"}) {
    watch_core("aes-lbbb", in_rtl(what), [](const auto& core) { CHECK(core.inputs.size() == 19); });
    watch_core("sundae-aes", in_rtl(what),
               [](const auto& core) { CHECK(core.inputs.size() == 34); });
  }
}

TEST_CASE("A threshold unit hands its core's shares back as they are, under a key in shares") {
  EngineSettings engine = in_rtl("units", "serial");
  engine.masking = CoreMasking::ti;
  // The tenth call from the end takes the result before it unchanged, in both modes.
  for (const char* mode : {"sundae-aes", "aes-lbbb"}) {
    watch_core(mode, engine, [](const WatchedCore& core) {
      const std::size_t call = core.inputs.size() - 10;
      REQUIRE(core.inputs[call].size() == 3 * crypto::block_bytes);
      CHECK(core.inputs[call] == core.results[call - 1]);
      for (std::size_t share = 0; share < 3; ++share) {
        CHECK(to_block(block_at(core.keys[call], 2 * share)) !=
              to_block(block_at(core.keys[call - 1], 2 * share)));
      }
    });
  }
}

// A twin that now and then pretends not to be ready, or not to have its result yet. For a chained
// mode, it is always ready as it gives up a result.
class HesitantCore : public Core {
 public:
  HesitantCore(const CoreDefinition& definition, Random& random, bool feeds_back)
      : core_(definition), random_(random), feeds_back_(feeds_back) {}

  const CoreData* result() const override { return shows_ ? core_.result() : nullptr; }
  bool ready(bool taking) override { return willing_ && core_.ready(taking && shows_); }
  void tick(const CoreInput* offered, bool taking) override {
    const bool held = result() != nullptr && !taking;
    core_.tick(willing_ ? offered : nullptr, taking && shows_);
    willing_ = random_.below(3) > 0;
    shows_ = held || random_.below(3) > 0;
    willing_ = willing_ || (feeds_back_ && result() != nullptr);
  }

 private:
  TwinCore core_;
  Random& random_;
  bool feeds_back_;
  bool willing_ = true;
  bool shows_ = true;
};

TEST_CASE("A unit survives back-pressure on every port, and a reset in mid-job") {
  for (const ModeDefinition& definition : mode_catalogue()) {
    const rtl::Transactor* transactor = rtl::find_transactor(definition.name);
    if (transactor == nullptr) {
      continue;
    }
    const auto mode = keyed(definition);
    const UnitDesign design(*mode, {});
    rtl::ClockDomain domain;
    rtl::Model& model = domain.add(mode->name, "unit");
    Random random(3, Stream::test);
    for (int round = 0; round < 40; ++round) {
      UnitParts parts(design);
      parts.clock = [&domain](Time now, Time period) { domain.clock(now, period); };
      auto sequencer = std::make_unique<rtl::RtlSequencer>(model, *mode, *transactor);
      sequencer->stalls = [&random, round] { return random.below(8) < 2UL * (round % 4); };
      parts.sequencer = std::move(sequencer);
      for (std::size_t role = 0; role < roles; ++role) {
        if (design.cores[role] != nullptr && round % 3 > 0) {
          parts.cores[role] =
              std::make_unique<HesitantCore>(*design.cores[role], random, definition.is_chained());
        }
      }
      Datapath datapath(design, std::move(parts));

      // No room is left between the jobs, and the last ones are cut short.
      std::vector<std::pair<std::unique_ptr<JobCopy>, std::shared_ptr<Flight>>> jobs(14);
      for (auto& [given, flight] : jobs) {
        given = test::random_job(definition, random);
        flight = std::make_shared<Flight>(given->job, mode->shape(given->job));
        flight->data_delay = random.below(20);
        datapath.enqueue(flight);
      }
      for (const auto& [given, flight] : std::span(jobs).first(10)) {
        datapath.run_until(*flight, &Flight::finished);
        REQUIRE(vector_line(*mode, given->job, flight->job) == expected_line(*mode, given->job));
      }
      domain.reset();
    }
  }
}

TEST_CASE("The line of any job is a vector that gives the job's results") {
  Random random(5, Stream::test);
  for (const ModeDefinition& definition : mode_catalogue()) {
    const auto mode = keyed(definition);
    for (int job = 0; job < 30; ++job) {
      const auto given = test::random_job(definition, random);
      const std::string line = expected_line(*mode, given->job);
      boost::json::object blank = boost::json::parse(line).as_object();
      blank["output"] = blank["tag"] = "";
      std::istringstream file(boost::json::serialize(blank));
      cli::compute_vectors(file, "job",
                           [&](const auto& found) { CHECK(boost::json::serialize(found) == line); },
                           {job % 4 == 0 ? in_rtl("units") : EngineSettings{}});
    }
  }
}

TEST_CASE("Cycles counted on the RTL units match Table 3 of the ELM paper") {
  test::check_elm_table(in_rtl("units"));
}

TEST_CASE("Latency and occupancy on the RTL follow the documented schedules") {
  struct Expected {
    const char* mode;
    Operation operation;
    bool replaces;  // An AE's whole leaf, or else nothing of it. A MAC has one block changed.
    Cycle latency;
    Cycle occupancy;
  };
  using enum Operation;
  // For 128 bytes: m = 8 blocks, or w = u = 16 words.
  for (const Expected& expected :
       std::vector<Expected>{{"pxor-mac", open, false, 20, 9},
                             {"pxor-mac", reseal, false, 22, 11},
                             {"flat-ocb-m", open, false, 22, 8},
                             {"flat-ocb-m", reseal, true, 25, 11},
                             {"flat-ocb-m", reseal, false, 33, 19},
                             {"flat-ocb-f", open, false, 22, 8},
                             {"flat-ocb-f", reseal, true, 28, 14},
                             {"flat-ocb-f", reseal, false, 33, 19},
                             {"sit-mac", open, false, 16, 16},
                             {"sit-mac", reseal, false, 32, 32},
                             {"sit-incremental-mac", reseal, false, 17, 17},
                             {"sit-ae", open, false, 18, 16},
                             {"sit-ae", reseal, true, 32, 32},
                             {"sundae-aes", open, false, 180, 181},
                             {"sundae-aes", reseal, true, 361, 362},
                             {"aes-lbbb", open, false, 110, 111},
                             {"aes-lbbb", reseal, false, 221, 222},
                             {"meas-v1-ae", seal, false, 38, 38},
                             {"meas-v1-enc", open, false, 35, 34},
                             {"meas-v2-enc", open, false, 17, 16}}) {
    INFO(expected.mode << ' ' << operation_names[static_cast<std::size_t>(expected.operation)]);
    std::vector<std::uint8_t> stored(128);
    std::vector<std::uint8_t> plain(128);
    plain[0] = 1;
    const Transfer patch{0, plain};
    const CipherJob job{.operation = expected.operation,
                        .stored = stored,
                        .plain = plain,
                        .patch = expected.replaces ? &patch : nullptr};
    const auto mode = keyed(*find_mode(expected.mode));
    const UnitDesign design(*mode, in_rtl("units"));
    JobTimer timer(design, rtl::VerilatedUnits().build(design, ""));
    const JobTiming& timing = timer.timing_of(job, mode->shape(job));
    CHECK(timing.finish.cycles == expected.latency);
    CHECK(timing.occupancy.cycles == expected.occupancy);
  }
}

TEST_CASE("An extra stage in a core shows in the latency") {
  const auto verify_cycles = [](const EngineSettings& engine) {
    return cost_of(Design({.scheme = "sit", .depth = 3}, engine, 1)).verify_cycles;
  };
  for (const char* what : {"none", "cores", "units"}) {
    CHECK(verify_cycles(in_rtl(what)) == 14);
    CHECK(verify_cycles(in_rtl(what, "test-extra-stage")) == 15);
  }
}

TEST_CASE("A core that never answers is refused by name") {
  CHECK_THROWS_WITH(cost_of(Design({}, in_rtl("units", "test-silent"), 1)),
                    ContainsSubstring("test-silent"));
}

}  // namespace
}  // namespace memgrove::protection
