// The controller under load: against other simulators, the device's rules, and its other style.
#include "memory/load.hpp"

#include <list>
#include <ranges>

#include "memory/rig.hpp"
#include "support/catch.hpp"

namespace memgrove::test {
namespace {

using bus::Timing;
using memory::Command;
using memory::MemorySettings;
using Kind = Command::Kind;

struct Run {
  Run(const MemorySettings& settings, const Traffic& traffic, Timing timing = Timing::at)
      : load(sc_core::sc_gen_unique_name("load"), traffic, settings.time(1), timing),
        rig(load.socket, settings, timing) {}

  void check_sound() const {
    CHECK(load.finished());
    INFO(rig.faults());
    CHECK(rig.faults().empty());
    const memory::MemoryStatistics counted = rig.controller.statistics();
    CHECK(counted.reads == counted.device_reads + counted.forwarded_reads);
    CHECK(counted.writes == counted.device_writes + counted.merged_writes + counted.queued_writes);
  }

  Load load;
  Rig rig;
};

// Runs of neighbouring lines, conflicts in few banks, hot lines, floods of writes and long
// silences.
Traffic varied_traffic(std::uint64_t seed, std::size_t requests) {
  Random random(seed, Stream::test);
  Traffic traffic{{}, 48};
  while (traffic.steps.size() < requests) {
    const std::uint64_t footprint = std::array{4 * kib, 512 * kib, load_footprint}[random.below(3)];
    const std::uint64_t stride = std::array{Address{0}, line_bytes, mib}[random.below(3)];
    const std::uint64_t writes_in_four = random.below(5);
    Time pause = random.below(8) == 0 ? random.below(30 * microsecond) : 0;
    Address address = random_line(random, footprint);
    for (std::uint64_t left = random.below(60); left > 0; --left) {
      address = stride == 0 ? random_line(random, footprint) : (address + stride) % load_footprint;
      traffic.steps.push_back({address, random.below(4) < writes_in_four, std::exchange(pause, 0)});
    }
  }
  return traffic;
}

std::set<std::string> broken_by(const std::vector<Command>& commands,
                                const MemorySettings& settings) {
  RuleChecker checker(settings);
  for (const Command& command : commands) {
    checker.watch(command);
  }
  return checker.broken();
}

// Each read of a stream evicts a line that lies `distance` away.
Traffic copy_traffic(std::size_t outstanding, Address distance, std::size_t requests) {
  Traffic traffic{{}, outstanding};
  for (Address address = 0; traffic.steps.size() < requests; address += line_bytes) {
    traffic.steps.insert(traffic.steps.end(), {{address}, {address + distance, true}});
  }
  return traffic;
}

void check_tracking(const Device& device) {
  struct Tracked {
    const char* name;
    Traffic traffic;
    double latency_error = 0.1;
  };
  constexpr std::size_t requests = 8000;
  constexpr Time brief = 20 * nanosecond;
  // LT cannot delay a read that it has answered, so a drain falls on later reads or on none.
  constexpr double with_drains = 0.2;
  const std::vector<Tracked> all{
      {"random", pattern_traffic(Pattern::random, 32, requests)},
      {"stream", pattern_traffic(Pattern::stream, 32, requests)},
      {"mix", pattern_traffic(Pattern::mix, 32, requests)},
      {"copy in one bank", copy_traffic(1, mib, requests)},
      {"copy across banks", copy_traffic(8, mib + 40 * kib, requests)},
      {"single misses, 3 writes", miss_traffic(1, 3, brief, requests)},
      {"bursts", miss_traffic(12, 0, brief, requests)},
      {"bursts, 1 write", miss_traffic(12, 1, brief, requests)},
      {"bursts, 3 writes", miss_traffic(12, 3, brief, requests), with_drains},
      {"rare bursts, 3 writes", miss_traffic(12, 3, 10 * brief, requests), with_drains}};

  std::list<std::pair<Run, Run>> runs;
  const MemorySettings settings = device.settings();
  for (const Tracked& tracked : all) {
    runs.emplace_back(std::piecewise_construct, std::tuple(settings, tracked.traffic, Timing::lt),
                      std::tuple(settings, tracked.traffic, Timing::at));
  }
  sc_core::sc_start();
  for (const auto& [tracked, both] : std::views::zip(all, runs)) {
    const auto& [loose, exact] = both;
    INFO(tracked.name);
    loose.check_sound();
    exact.check_sound();
    const double latency_ratio = loose.load.mean_latency_ns() / exact.load.mean_latency_ns();
    const double bandwidth_ratio =
        loose.load.gigabytes_per_second() / exact.load.gigabytes_per_second();
    CHECK(latency_ratio == Approx(1).epsilon(tracked.latency_error));
    CHECK(bandwidth_ratio == Approx(1).epsilon(0.1));
    CHECK(static_cast<double>(loose.rig.controller.statistics().device_writes) ==
          Approx(exact.rig.controller.statistics().device_writes).epsilon(0.05));
  }
}

TEST_CASE("DDR4 agrees with DRAMsim3, Ramulator and DRAMSys") {
  // The median of what DRAMsim3 (29817593), Ramulator 2.1 (c5b1c3a4) and DRAMSys 5.1 give.
  struct Quoted {
    Pattern pattern;
    std::size_t outstanding;
    double latency_ns;
    double gigabytes_per_second;
    double tolerance;
  };
  const std::vector<Quoted> peers{{Pattern::random, 1, 44.7, 1.43, 0.03},
                                  {Pattern::random, 32, 180, 11.3, 0.03},
                                  {Pattern::stream, 1, 18.3, 3.51, 0.03},
                                  {Pattern::stream, 32, 144, 14.2, 0.03},
                                  {Pattern::mix, 32, 278, 11.0, 0.06}};
  std::list<Run> runs;
  for (const Quoted& peer : peers) {
    runs.emplace_back(Device{"ddr4-2400"}.settings(),
                      pattern_traffic(peer.pattern, peer.outstanding, 20'000));
  }
  sc_core::sc_start();
  for (const auto& [peer, run] : std::views::zip(peers, runs)) {
    run.check_sound();
    CHECK(run.load.mean_latency_ns() == Approx(peer.latency_ns).epsilon(peer.tolerance));
    CHECK(run.load.gigabytes_per_second() ==
          Approx(peer.gigabytes_per_second).epsilon(peer.tolerance));
  }
}

TEST_CASE("LT tracks AT on DDR4") {
  check_tracking({"ddr4-2400"});
}

TEST_CASE("LT tracks AT on DDR5") {
  check_tracking({"ddr5-4800"});
}

TEST_CASE("LT tracks AT on NVM") {
  check_tracking({"nvm"});
}

TEST_CASE("LT tracks the bandwidth of AT when reads outnumber the queue") {
  const MemorySettings settings = Device{"nvm", {{"read_queue", "8"}}}.settings();
  const Run loose(settings, pattern_traffic(Pattern::random, 256, 4000), Timing::lt);
  const Run exact(settings, pattern_traffic(Pattern::random, 256, 4000));
  sc_core::sc_start();
  CHECK(loose.load.gigabytes_per_second() ==
        Approx(exact.load.gigabytes_per_second()).epsilon(0.03));
}

TEST_CASE("Every device's commands keep its rules") {
  const std::vector<Device> devices{
      {"ddr4-2400"},
      {"ddr4-2400", {{"page_policy", "closed"}, {"mapping", "lines"}}},
      {"ddr4-2400", {{"ranks", "4"}, {"channels", "2"}, {"mapping", "hashed"}}},
      {"ddr4-2400", {{"read_queue", "1"}, {"write_queue", "1"}, {"refi", "0"}}},
      {"ddr5-4800"},
      {"ddr5-4800", {{"page_policy", "closed"}, {"ranks", "2"}}},
      {"nvm"},
      {"nvm", {{"channels", "2"}, {"ranks", "2"}, {"row_size", "256B"}, {"read_latency", "0"}}}};
  std::list<Run> runs;
  for (const Device& device : devices) {
    runs.emplace_back(device.settings(), varied_traffic(runs.size(), 3000));
  }
  sc_core::sc_start();
  for (const auto& [device, run] : std::views::zip(devices, runs)) {
    INFO(device.description());
    run.check_sound();
    const memory::MemoryStatistics counted = run.rig.controller.statistics();
    const auto given = [&](Kind kind) {
      return static_cast<std::uint64_t>(std::ranges::count(run.rig.commands, kind, &Command::kind));
    };
    CHECK(counted.queued_writes == 0);
    CHECK(given(Kind::read) == counted.device_reads);
    CHECK(given(Kind::write) == counted.device_writes);
  }
}

TEST_CASE("Made-up devices finish in both styles and keep their rules") {
  Random random(3, Stream::test);
  std::list<std::pair<Device, Run>> runs;
  for (int trial = 0; trial < 16; ++trial) {
    Device device{trial % 4 == 3 ? "nvm" : "ddr4-2400"};
    for (const char* key :
         {"burst", "cl",         "cwl",        "rcd",           "rp",          "ras",
          "rtp",   "wr",         "ccd_s",      "ccd_l",         "ccd_l_wr",    "rrd_s",
          "rrd_l", "wtr_s",      "wtr_l",      "read_to_write", "rank_switch", "faw",
          "rfc",   "read_queue", "write_queue"}) {
      device.changes[key] = std::to_string(1 + random.below(random.below(2) == 0 ? 3 : 40));
    }
    for (const char* key : {"channels", "ranks", "bank_groups", "banks"}) {
      device.changes[key] = std::to_string(1 << random.below(3));
    }
    device.changes["page_policy"] = random.below(2) == 0 ? "open" : "closed";
    device.changes["drain_high_percent"] = std::to_string(51 + random.below(50));
    device.changes["drain_low_percent"] = std::to_string(random.below(51));
    device.changes["refi"] = "800";
    for (const Timing timing : {Timing::lt, Timing::at}) {
      runs.emplace_back(std::piecewise_construct, std::tuple(device),
                        std::tuple(device.settings(), varied_traffic(trial, 600), timing));
    }
  }
  sc_core::sc_start();
  for (const auto& [device, run] : runs) {
    INFO(device.description());
    run.check_sound();
  }
}

// This also shows that the scheduler wastes no cycle on any rule.
TEST_CASE("The rule checker objects when any timing is one cycle longer") {
  const MemorySettings ddr4 =
      Device{"ddr4-2400", {{"ranks", "2"}, {"mapping", "hashed"}}}.settings();
  const MemorySettings nvm = Device{"nvm"}.settings();
  const Run on_ddr4(ddr4, varied_traffic(1, 3000));
  const Run on_nvm(nvm, varied_traffic(1, 500));
  sc_core::sc_start();
  on_ddr4.check_sound();
  on_nvm.check_sound();

  const auto objects = [](const Run& run, Device device, const char* key, std::uint64_t value) {
    device.changes[key] = std::to_string(value) + (device.name == "nvm" ? "ns" : "");
    return broken_by(run.rig.commands, device.settings()).contains(key);
  };
  const std::map<const char*, std::uint64_t> longer{
      {"burst", 5},   {"rcd", 17},          {"rp", 17},        {"ras", 40},     {"rtp", 10},
      {"wr", 19},     {"ccd_s", 5},         {"ccd_l", 7},      {"ccd_l_wr", 7}, {"rrd_s", 5},
      {"rrd_l", 7},   {"wtr_s", 4},         {"wtr_l", 10},     {"faw", 27},     {"rfc", 313},
      {"refi", 4000}, {"read_to_write", 3}, {"rank_switch", 3}};
  for (const auto& [key, value] : longer) {
    INFO(key);
    CHECK(objects(on_ddr4, {"ddr4-2400"}, key, value));
  }
  CHECK(objects(on_nvm, {"nvm"}, "read_latency", 51));
  CHECK(objects(on_nvm, {"nvm"}, "write_latency", 151));
}

TEST_CASE("The rule checker objects to commands that do not fit a bank's state") {
  const auto breaks = [](const char* rule, Kind kind, Time at, std::uint64_t row) {
    return broken_by({{Kind::activate, 0, {}}, {kind, at, {0, 0, 0, 0, row}}}, {}).contains(rule);
  };
  CHECK(breaks("activate of an open bank", Kind::activate, microsecond, 1));
  CHECK(breaks("rc", Kind::activate, 45 * nanosecond, 1));
  CHECK(breaks("access to a row that is not open", Kind::read, microsecond, 1));
  CHECK(!breaks("access to a row that is not open", Kind::read, microsecond, 0));
  CHECK(breaks("refresh of an open bank", Kind::refresh, microsecond, 0));
  CHECK(breaks("command bus", Kind::read, 800, 0));
}

TEST_CASE("No read starves") {
  // One read, early in a long run of row hits or of writes that would always go first.
  const auto among = [](Address address, bool writes) {
    Traffic traffic{{}, 32};
    for (std::uint64_t i = 0; i < 6000; ++i) {
      traffic.steps.push_back({i % 128 * line_bytes, writes});
    }
    traffic.steps[100] = {address};
    return traffic;
  };
  const MemorySettings settings =
      Device{"ddr4-2400", {{"refi", "0"}, {"ranks", "2"}, {"ccd_l", "4"}}}.settings();
  const Run other_row(settings, among(mib, false));
  const Run other_rank(settings, among(128 * kib, false));
  const Run behind_writes(settings, among(mib, true));
  sc_core::sc_start();
  for (const Run* run : {&other_row, &other_rank, &behind_writes}) {
    run->check_sound();
    // Two rounds of 256 bursts, and a queue of 32; the whole run takes 20 us.
    CHECK(run->load.longest_latency() < 2 * microsecond);
  }
  CHECK(behind_writes.load.longest_latency() < 200 * nanosecond);
}

}  // namespace
}  // namespace memgrove::test
