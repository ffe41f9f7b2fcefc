#define SC_INCLUDE_DYNAMIC_PROCESSES
#include "platforms/trials/bench.hpp"

#include <chrono>

#include "platforms/results.hpp"

namespace memgrove::platforms {
namespace {

PlatformSettings ready_to_rebuild(PlatformSettings settings) {
  if (std::ranges::contains(settings.automatic, "protection.initial") &&
      settings.design().rebuilds()) {
    settings.protection.initial = protection::Initial::fresh;
  }
  return settings;
}

}  // namespace

Bench::Bench(PlatformSettings wanted, const Workload& played, const Heartbeat& heartbeat)
    : settings(ready_to_rebuild(std::move(wanted))),
      workload(played),
      memory(settings.design(), settings.memory, settings.timing, MemorySystem::Probed::yes),
      witness("witness", settings.timing, settings.traffic.outstanding, settings.seed),
      random(settings.seed, Stream::trials),
      heartbeat_(heartbeat) {
  witness.downstream.bind(engine.upstream);
}

boost::json::object Bench::run(std::string_view command,
                               const std::function<boost::json::object()>& campaign) {
  const auto began = std::chrono::steady_clock::now();
  boost::json::object figures;
  std::exception_ptr error;
  sc_core::sc_spawn_options options;
  options.set_stack_size(8 * mib);
  const auto thread = [&] {
    try {
      figures = campaign();
    } catch (const std::exception&) {
      error = std::current_exception();
    }
  };
  sc_core::sc_spawn(thread, "campaign", &options);
  sc_core::sc_start();
  if (error) {
    std::rethrow_exception(error);
  }

  boost::json::object result =
      result_header(command, settings, workload.source ? &*workload.source : nullptr);
  result["figures"] = "simulated";
  result["interrupted"] = interrupted_;
  result.insert(figures.begin(), figures.end());
  result["host_seconds"] = seconds_since(began);
  return result;
}

void Bench::renew() {
  engine.renew();
  memory.probe->stop_recording();
  memory.first_touch->renew();
  witness.shadow.clear();
  witness.wrong_reads = 0;
}

std::size_t Bench::serve(const Requests& requests, Time until) {
  const std::size_t sent = witness.play(requests, until);
  expect_no_failure();
  return sent;
}

void Bench::flush_metadata() {
  engine.flush_metadata();
  expect_no_failure();
}

void Bench::expect_no_failure() const {
  const std::optional<protection::Failure>& failure = engine.failure();
  if (failure && failure->kind != protection::Failure::Kind::power_cut) {
    throw std::runtime_error(std::string("with memory left alone: ") + failure->what());
  }
  if (witness.wrong_reads > 0) {
    throw std::runtime_error("with memory left alone, a read returned wrong data");
  }
}

void Bench::cut_power() {
  engine.cut_power();
  memory.probe->cut_power();
  witness.cut_power();
}

bool Bench::carries_on() {
  interrupted_ = interrupted_ || (heartbeat_ && !heartbeat_(trials_++));
  return !interrupted_;
}

probes::Request Bench::read_of(std::uint64_t leaf) const {
  return {layout.address_of(layout.depth(), leaf),
          static_cast<std::uint32_t>(layout.leaves().node_bytes), false};
}

Requests Bench::reads_of_written(std::uint64_t group) const {
  Requests reads;
  std::uint64_t next = 0;
  for (const Address line : witness.shadow.written_lines()) {
    const std::uint64_t first = layout.leaf_at(line) / group * group;
    for (next = std::max(next, first); next < std::min(first + group, layout.leaves().nodes);) {
      reads.push_back(read_of(next++));
    }
  }
  return reads;
}

}  // namespace memgrove::platforms
