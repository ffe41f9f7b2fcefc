// The engine as a TLM component, in both timing styles, with the protocol checked on both sockets.

#include "engine/engine.hpp"

#include <deque>

#include "protection/cost.hpp"
#include "support/catch.hpp"
#include "support/engine_bench.hpp"

namespace memgrove::engine {
namespace {

using bus::Timing;
using protection::Design;
using protection::ProtectionSettings;
using test::Access;
using test::Data;
using Bench = test::EngineBench;

constexpr std::array timings{Timing::lt, Timing::at};
const protection::EngineSettings bare_engine{
    .clock = gigahertz, .clocks = protection::Clocks::one, .metadata_cache = 0};

// SystemC elaborates once, so the cases of one test run side by side.
class Benches {
 public:
  Bench& add(const Design& design, const Bench::Options& options,
             std::function<void(Bench&)> body) {
    const std::string name = fmt::format("{}_{}_{}", design.settings.scheme,
                                         options.timing == Timing::at ? "at" : "lt", all_.size());
    Bench& bench = all_.emplace_back(name.c_str(), design, options);
    bench.driver.body = [&bench, body = std::move(body)] { body(bench); };
    return bench;
  }

  void add_for_each_scheme(ProtectionSettings settings, const protection::EngineSettings& engine,
                           const Bench::Options& options, const std::function<void(Bench&)>& body) {
    for (const protection::SchemeDefinition& scheme : protection::scheme_catalogue()) {
      settings.scheme = scheme.name;
      add(Design(settings, engine, 1), options, body);
    }
  }

  void run() {
    sc_core::sc_start();
    for (Bench& bench : all_) {
      INFO(bench.name());
      CHECK(bench.driver.finished());
      CAPTURE(bench.above.violations(), bench.below.violations());
      CHECK(bench.above.violations().empty());
      CHECK(bench.below.violations().empty());
      CHECK(bench.above.open_transactions() + bench.below.open_transactions() == 0);
      CHECK(bench.driver.payloads_in_use() == 0);
      CHECK(bench.engine.waiting_for().empty());
    }
  }

 private:
  std::deque<Bench> all_;
};

TEST_CASE("On ideal memory a request takes the cycles that cost gives") {
  Benches benches;
  for (const Timing timing : timings) {
    for (const std::uint64_t arity : {8, 128}) {
      for (const std::uint64_t leaf : {64, 1024}) {
        benches.add_for_each_scheme(
            {.size = 256 * leaf,
             .arity = arity,
             .leaf = leaf,
             .update = protection::Update::eager,
             .initial = protection::Initial::fresh},
            bare_engine, {timing, {.latency = 0}}, [leaf](Bench& bench) {
              const protection::Cost cost = cost_of(bench.engine.design());
              const auto cycles = [&](Access access) {
                // A chained unit is free only in the cycle after its result.
                bench.driver.pause(nanosecond);
                return bench.driver.perform(std::move(access)).latency() / nanosecond;
              };
              CHECK(cycles(Access::read(255 * leaf, leaf)) == cost.verify_cycles);
              CHECK(cycles(Access::write(255 * leaf, Data(leaf, 1))) == cost.update_cycles);
              CHECK(cycles(Access::write(255 * leaf, Data(64, 1))) == cost.line_update_cycles);
            });
      }
    }
  }
  benches.run();
}

TEST_CASE("SIT makes its pad while the data is on its way, and Flat-OCB cannot") {
  Benches benches;
  for (const Timing timing : timings) {
    // With the counter cached, SIT has 8 words left to hash, and Flat-OCB 4 blocks to decrypt.
    for (const auto& [scheme, after_data] : {std::pair{"sit", 8U}, {"elm2", 4 + 10U}}) {
      benches.add(Design({.scheme = scheme, .depth = 3}, {.clock = gigahertz}, 1), {timing},
                  [cycles = after_data](Bench& bench) {
                    bench.driver.read(0, 64);
                    bench.engine.reset_statistics();
                    CHECK(bench.driver.read(64, 64).latency() == (50 + cycles) * nanosecond);
                    const LatencyParts& parts = bench.engine.requests().reads.latency;
                    CHECK(parts.data == 50 * nanosecond);
                    CHECK(parts.cipher == cycles * nanosecond);
                    CHECK(parts.queue + parts.metadata == 0);
                  });
    }
  }
  benches.run();
}

TEST_CASE("Fewer MAC units take the levels in turn") {
  Benches benches;
  for (const Timing timing : timings) {
    for (const auto& [units, cycles] : {std::pair{1U, 3 * 5 + 16U}, {2, 5 + 16}, {4, 18}}) {
      protection::EngineSettings engine = bare_engine;
      engine.mac_units = units;
      benches.add(Design({.depth = 4}, engine, 1), {timing}, [expected = cycles](Bench& bench) {
        CHECK(bench.driver.read(0, 64).latency() == (50 + expected) * nanosecond);
      });
    }
  }
  benches.run();
}

void overlap_at_random(Bench& bench) {
  Random random(1, Stream::test);
  Data plain(bench.engine.design().layout.data_bytes());
  std::vector<std::pair<test::Driver::Handle, Data>> expected;
  for (int i = 0; i < 500; ++i) {
    Data data(random.below(3) == 0 ? 1 + random.below(200) : 64);
    const Address address = random.below((plain.size() - 200) / data.size()) * data.size();
    const auto place = plain.begin() + static_cast<std::ptrdiff_t>(address);
    const bool is_write = random.below(2) == 0;
    if (is_write) {
      random.fill(data);
      std::ranges::copy(data, place);
    }
    std::copy_n(place, data.size(), data.begin());
    expected.emplace_back(bench.driver.start(is_write ? Access::write(address, data)
                                                      : Access::read(address, data.size())),
                          data);
  }
  bench.driver.await_all();

  INFO(bench.name());
  Time latency = 0;
  for (const auto& [access, data] : expected) {
    CHECK((access->ok() && access->data == data));
    latency += access->latency();
  }
  const RequestStatistics& requests = bench.engine.requests();
  CHECK(requests.reads.completed + requests.writes.completed == 500);
  if (bench.driver.script.end_delay == 0) {
    CHECK(requests.reads.latency.total() + requests.writes.latency.total() == latency);
  }
}

TEST_CASE("Overlapping requests agree with a plain array, whatever the neighbours' style") {
  using test::ResponseEnding;
  const test::MemoryScript unruly{.style = test::TargetStyle::mixed,
                                  .latency = 5 * nanosecond,
                                  .jitter = 20 * nanosecond,
                                  .acts_late = true};
  const ProtectionSettings tiny{.size = 8 * kib, .minor_bits = 2};
  ProtectionSettings eager = tiny;
  eager.update = protection::Update::eager;
  eager.leaf = 128;
  Benches benches;
  benches.add_for_each_scheme(tiny, {.metadata_cache = 512}, {Timing::at, unruly},
                              overlap_at_random);
  benches.add_for_each_scheme(
      eager, {.metadata_cache = 256, .release = protection::Release::early},
      {Timing::at, unruly, {.ending = ResponseEnding::mixed, .end_delay = 40 * nanosecond}},
      overlap_at_random);
  benches.add_for_each_scheme(tiny, {.max_requests = 1, .metadata_cache = 0},
                              {Timing::at,
                               {.style = test::TargetStyle::completed},
                               {.ending = ResponseEnding::end_response_by_call,
                                .end_delay = 300 * nanosecond,
                                .pooled = false}},
                              overlap_at_random);
  benches.run();
}

TEST_CASE("A thousand reads of one line overlap, and then two writes that share a node") {
  Benches benches;
  benches.add_for_each_scheme(
      {.depth = 3}, {.clocks = protection::Clocks::one, .max_requests = 1024}, {},
      [](Bench& bench) {
        bench.driver.write(0, Data(64, 5));
        const Time began = bus::now();
        std::vector<test::Driver::Handle> reads(1000);
        std::ranges::generate(reads, [&] { return bench.driver.start(Access::read(0, 64)); });
        bench.driver.start(Access::write(0, Data(64, 6)));
        bench.driver.start(Access::write(64, Data(64, 7)));
        bench.driver.await_all();
        CHECK(
            std::ranges::all_of(reads, [](const auto& read) { return read->data == Data(64, 5); }));
        CHECK(bus::now() - began < 1000 * (50 * nanosecond) / 4);
        CHECK(bench.driver.read(0, 64).data == Data(64, 6));
        CHECK(bench.driver.read(64, 64).data == Data(64, 7));
        CHECK_FALSE(bench.engine.failure());
      });
  benches.run();
}

TEST_CASE("A masked write across two lines verifies, merges and tags both") {
  Benches benches;
  for (const Timing timing : timings) {
    benches.add_for_each_scheme({.size = 4 * kib}, bare_engine, {timing}, [](Bench& bench) {
      bench.driver.write(0, Data(128, 0xee));
      const Data before = bench.memory.bytes;
      CHECK(bench.driver.write(60, {1, 2, 3, 4, 5, 6, 7, 8}, {0xff, 0, 0xff}).ok());
      CHECK(bench.driver.read(59, 10).data == Data{0xee, 1, 0xee, 3, 4, 0xee, 6, 7, 0xee, 0xee});

      const protection::Layout& layout = bench.engine.design().layout;
      if (layout.depth() == 0 || layout.trailer_bytes() == 0) {
        return;
      }
      for (const Address tag : {layout.trailer_of(0), layout.trailer_of(1)}) {
        CHECK_FALSE(std::equal(&before[tag], &before[tag + 8], &bench.memory.bytes[tag]));
      }
      // The second line is not simply overwritten.
      bench.memory.bytes[127] ^= 1;
      CHECK_FALSE(bench.driver.write(60, Data(8, 1), {0xff, 0, 0xff}).ok());
      CHECK(bench.engine.failure()->address == 64);
    });
  }
  benches.run();
}

TEST_CASE("A failure is reported with address, level and time, and locks the engine") {
  Benches benches;
  for (const Timing timing : timings) {
    benches.add(Design({.depth = 3}, bare_engine, 1), {timing}, [](Bench& bench) {
      bench.driver.read(0, 64);
      const Address node = bench.engine.design().layout.address_of(1, 0);
      bench.memory.bytes[node] ^= 1;
      const Access refused = bench.driver.read(0, 64);
      CHECK(refused.status == tlm::TLM_GENERIC_ERROR_RESPONSE);
      CHECK(refused.answered == (68 + 66) * nanosecond);
      CHECK(bench.engine.failure()->what() ==
            fmt::format("integrity failure at address {:#x}, level 1, time 134.000 ns", node));
      bench.memory.bytes[node] ^= 1;
      CHECK_FALSE(bench.driver.read(0, 64).ok());
      CHECK(bench.driver.debug_read(0, 64).empty());
    });
    benches.add(Design({.depth = 3}, {}, 1), {timing}, [](Bench& bench) {
      CHECK(bench.driver.read(512 * 64 - 1, 2).status == tlm::TLM_ADDRESS_ERROR_RESPONSE);
      CHECK_FALSE(bench.engine.failure());
      bench.memory.fails = [](const bus::Payload&) { return true; };
      CHECK_FALSE(bench.driver.read(0, 64).ok());
      CHECK(bench.engine.failure()->kind == protection::Failure::Kind::memory_error);
    });
  }
  benches.add(Design({.depth = 3}, {.max_requests = 4}, 1), {}, [](Bench& bench) {
    bench.driver.debug_read(0, 64);
    bench.memory.bytes[bench.engine.design().layout.address_of(0, 0)] ^= 1;
    std::vector<test::Driver::Handle> reads;
    for (Address address = 0; address < 4 * kib; address += 256) {
      reads.push_back(bench.driver.start(Access::read(address, 64)));
    }
    bench.driver.await_all();
    CHECK(std::ranges::none_of(reads, [](const auto& read) { return read->ok(); }));
  });
  benches.run();
}

TEST_CASE("The engine refuses DMI") {
  Benches benches;
  for (const Timing timing : timings) {
    benches.add(Design({.depth = 2}, {}, 1), {timing}, [](Bench& bench) {
      bus::Payload payload;
      Data data(64);
      bus::prepare(payload, tlm::TLM_READ_COMMAND, 0, data);
      tlm::tlm_dmi dmi;
      CHECK_FALSE(bench.driver.socket->get_direct_mem_ptr(payload, dmi));
      CHECK(dmi.get_dmi_ptr() == nullptr);
    });
  }
  benches.run();
}

TEST_CASE("Debug access sees plaintext and dirty lines, and leaves no trace") {
  Benches benches;
  std::map<std::string, std::array<std::vector<Time>, 2>> seen;
  for (const bool debugs : {false, true}) {
    benches.add_for_each_scheme(
        {.size = 64 * kib}, {.metadata_cache = 1024}, {.timing = Timing::lt, .cached = true},
        [&seen, debugs](Bench& bench) {
          bench.driver.write(64, Data(64, 1));
          bench.driver.perform(Access::maintain(bus::CacheMaintenance::Operation::flush, 64));
          bench.driver.write(128, Data(4, 2));
          if (debugs) {
            CHECK(bench.driver.debug_read(126, 4) == Data{1, 1, 2, 2});
            CHECK(bench.driver.debug_write(100, Data(40 * kib, 9)) == 40 * kib);
            CHECK(bench.driver.debug_read(64 * kib - 2, 8).size() == 2);
          }
          std::vector<Time>& trail = seen[bench.engine.design().settings.scheme].at(debugs ? 1 : 0);
          for (Address address = 100; address < 40 * kib; address += 1000) {
            const Access access = bench.driver.read(address, 1);
            CHECK((access.ok() && (access.data[0] == 9) == debugs));
            trail.insert(trail.end(), {access.answered, bench.memory.requests.size(),
                                       bench.engine.requests().reads.received,
                                       bench.engine.units().statistics(protection::Unit::leaf).jobs,
                                       bench.engine.scheme().statistics.tag_lookups.hits});
          }
        });
  }
  benches.run();
  for (const auto& [scheme, both] : seen) {
    INFO(scheme);
    CHECK(both[0] == both[1]);
  }
}

TEST_CASE("A call that the engine cannot honour is refused with the reason") {
  Benches benches;
  benches.add(Design({.depth = 2}, {}, 1), {Timing::lt}, [](Bench& bench) {
    CHECK_THROWS_WITH(bench.engine.cut_power(), ContainsSubstring("approximate timing"));
    CHECK_THROWS_WITH(bench.engine.observe_work({}, {}), ContainsSubstring("approximate timing"));
    CHECK_THROWS_WITH(bench.engine.repair(), ContainsSubstring("no failure"));
  });
  benches.run();
}

TEST_CASE("A stalled engine says what it waits for") {
  Bench bench("bench", Design({.depth = 2}, {}, 1), {});
  bench.memory.ignores = [](const bus::Payload& payload) { return payload.get_address() == 0; };
  CHECK_FALSE(bench.driver.run([&] { bench.driver.read(0, 64); }));
  CHECK_THAT(bench.engine.waiting_for(), ContainsSubstring("1 requests in progress") &&
                                             ContainsSubstring("yet to answer 1 accesses"));
}

}  // namespace
}  // namespace memgrove::engine
