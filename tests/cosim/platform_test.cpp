// An engine with RTL in it, between an initiator and a memory.

#include <boost/json.hpp>
#include <list>
#include <sstream>

#include "cli/vectors.hpp"
#include "platforms/memory_system.hpp"
#include "rtl/cosim/verilated_units.hpp"
#include "support/catch.hpp"
#include "support/driver.hpp"

namespace memgrove::platforms {
namespace {

using bus::Timing;
using protection::EngineSettings;
using protection::Failure;
using protection::Lockstep;
using protection::ProtectionSettings;
using test::Access;
using test::Data;

constexpr std::uint64_t protected_bytes = 32 * kib;

// Sends the same random requests as every other bench, so many at a time.
struct Bench : sc_core::sc_module {
  Bench(const sc_core::sc_module_name& name, const protection::Design& design, Timing timing,
        unsigned at_once)
      : sc_module(name),
        driver("driver", {.timing = timing}),
        system(design, {}, timing, MemorySystem::Probed::no) {
    driver.socket.bind(system.engine.upstream);
    driver.body = [this, at_once] {
      Random random(1, Stream::test);
      for (unsigned request = 1; request <= 300; ++request) {
        Data data(random.below(2) == 0 ? line_bytes : 8);
        random.fill(data);
        const Address address = random.below(protected_bytes / line_bytes) * line_bytes;
        Access access =
            random.below(2) == 0 ? Access::write(address, data) : Access::read(address, line_bytes);
        accesses.push_back(at_once == 1 ? std::make_shared<Access>(driver.perform(access))
                                        : driver.start(access));
        if (request % at_once == 0) {
          driver.await_all();
        }
      }
    };
  }

  Data memory_image() {
    Data image(system.engine.design().layout.total_bytes());
    bus::Payload payload;
    bus::prepare(payload, tlm::TLM_READ_COMMAND, 0, image);
    REQUIRE(system.engine.downstream->transport_dbg(payload) == image.size());
    return image;
  }

  std::vector<std::pair<Time, Data>> answers() const {
    std::vector<std::pair<Time, Data>> all(accesses.size());
    std::ranges::transform(accesses, all.begin(), [](const auto& access) {
      return std::pair(access->answered, access->data);
    });
    return all;
  }

  test::Driver driver;
  MemorySystem system;
  std::vector<test::Driver::Handle> accesses;
};

// SystemC elaborates once, so the cases of one test run side by side.
class Benches {
 public:
  Bench& add(ProtectionSettings settings, EngineSettings engine, Timing timing,
             unsigned at_once = 1) {
    settings.size = protected_bytes;
    engine.metadata_cache = kib;
    engine.rtl_provider = std::make_shared<rtl::VerilatedUnits>();
    return all_.emplace_back(fmt::format("bench{}", all_.size()).c_str(),
                             protection::Design(settings, engine, 1), timing, at_once);
  }

 private:
  std::list<Bench> all_;
};

void check_against_twin(const ProtectionSettings& settings, std::uint64_t mac_units = 2) {
  Benches benches;
  std::vector<std::pair<Bench*, Bench*>> pairs;
  for (const auto& [timing, at_once] :
       {std::pair{Timing::at, 30U}, {Timing::at, 1}, {Timing::lt, 1}}) {
    EngineSettings engine{.mac_units = mac_units};
    engine.release = at_once > 1 ? protection::Release::early : engine.release;
    Bench& twin = benches.add(settings, engine, timing, at_once);
    for (const char* what : {"cores", "units"}) {
      engine.rtl = {what};
      pairs.emplace_back(&twin, &benches.add(settings, engine, timing, at_once));
    }
  }
  sc_core::sc_start();
  for (const auto& [twin, swapped] : pairs) {
    INFO(swapped->name());
    CHECK(swapped->driver.finished());
    CHECK(!swapped->system.engine.failure());
    CHECK(swapped->answers() == twin->answers());
    CHECK(swapped->memory_image() == twin->memory_image());
  }
}

TEST_CASE("RTL changes neither memory, nor any answer, nor its instant: sit") {
  check_against_twin({.scheme = "sit"});
}

TEST_CASE("RTL changes neither memory, nor any answer, nor its instant: sit-incremental") {
  check_against_twin({.scheme = "sit-incremental", .update = protection::Update::eager});
}

TEST_CASE("RTL changes neither memory, nor any answer, nor its instant: elm1") {
  check_against_twin({.scheme = "elm1", .leaf = 256});
}

TEST_CASE("RTL changes neither memory, nor any answer, nor its instant: crystalor") {
  check_against_twin({.scheme = "crystalor", .minor_bits = 2});
}

TEST_CASE("RTL changes neither memory, nor any answer, nor its instant: sundae") {
  check_against_twin({.scheme = "sundae"});
}

TEST_CASE("RTL changes neither memory, nor any answer, nor its instant: lbbb") {
  check_against_twin({.scheme = "lbbb", .counters = protection::Counters::split, .minor_bits = 2},
                     0);
}

TEST_CASE("RTL changes neither memory, nor any answer, nor its instant: meas-v1") {
  check_against_twin({.scheme = "meas-v1", .order = {2}});
}

TEST_CASE("RTL changes neither memory, nor any answer, nor its instant: meas-v2") {
  check_against_twin({.scheme = "meas-v2", .leaf = 128});
}

TEST_CASE("RTL changes neither memory, nor any answer, nor its instant: tec") {
  check_against_twin({.scheme = "tec"});
}

TEST_CASE("RTL changes neither memory, nor any answer, nor its instant: bonsai") {
  check_against_twin({.scheme = "bonsai", .minor_bits = 2, .group = 8});
}

TEST_CASE("A faulty core changes the result, and lockstep gives the job as a vector") {
  Benches benches;
  std::vector<std::array<Bench*, 3>> cases;
  for (const Timing timing : {Timing::lt, Timing::at}) {
    for (const char* what : {"cores", "units"}) {
      const auto add = [&](const char* rtl, Lockstep lockstep) {
        return &benches.add({}, {.core = "test-wrong-answer", .rtl = {rtl}, .lockstep = lockstep},
                            timing);
      };
      cases.push_back(
          {add("none", Lockstep::on), add(what, Lockstep::off), add(what, Lockstep::on)});
    }
  }
  sc_core::sc_start();
  for (const auto& [twin, unwatched, watched] : cases) {
    CHECK(!twin->system.engine.failure());
    CHECK(unwatched->system.engine.failure().value().kind == Failure::Kind::integrity);
    const Failure& failure = watched->system.engine.failure().value();
    REQUIRE(failure.kind == Failure::Kind::rtl_error);

    const std::string message = failure.what();
    const std::string line = message.substr(message.find('{'));
    const auto computed = [&line](const EngineSettings& engine) {
      std::istringstream file(line);
      std::string found;
      cli::compute_vectors(file, "line", [&](const auto& each) { found = serialize(each); },
                           {engine});
      return found;
    };
    CHECK(computed({}) == line);
    EngineSettings faulty = watched->system.engine.design().engine;
    faulty.lockstep = Lockstep::off;
    CHECK(computed(faulty) != line);
  }
}

TEST_CASE("A core that stops is reported by name, and not waited for") {
  Benches benches;
  std::vector<Bench*> stopped;
  for (const Timing timing : {Timing::lt, Timing::at}) {
    for (const char* what : {"cores", "units"}) {
      for (const char* core : {"test-tiring", "test-fatal"}) {
        stopped.push_back(&benches.add({}, {.core = core, .rtl = {what}}, timing));
      }
    }
  }
  sc_core::sc_start();
  for (const Bench* bench : stopped) {
    CHECK(bench->driver.finished());
    CHECK(!bench->accesses.back()->ok());
    CHECK_THAT(bench->system.engine.failure().value().what(),
               ContainsSubstring("RTL error") &&
                   ContainsSubstring(bench->system.engine.design().engine.core));
  }
}

}  // namespace
}  // namespace memgrove::platforms
