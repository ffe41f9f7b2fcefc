#include "platforms/platform.hpp"

#include <chrono>

#include "cpu/core.hpp"
#include "cpu/trace_core.hpp"
#include "platforms/data_files.hpp"
#include "platforms/hardware_results.hpp"
#include "platforms/measurement.hpp"
#include "platforms/results.hpp"
#include "platforms/scripted_attack.hpp"
#include "traffic/pattern_source.hpp"
#include "traffic/player.hpp"

namespace memgrove::platforms {
namespace {

namespace json = boost::json;

// A loosely timed initiator runs ahead by this much. As there is only one, results do not depend on
// it.
constexpr Time quantum = 1000 * microsecond;

class Platform {
 public:
  Platform(PlatformSettings& settings, const Surroundings& surroundings)
      : settings_(settings),
        surroundings_(surroundings),
        size_(*settings.protection.size),
        memory_(settings.design(), settings.memory, settings.timing,
                settings.tamper.is_set() ? MemorySystem::Probed::yes : MemorySystem::Probed::no),
        measurement_(memory_, surroundings) {
    if (settings.tamper.is_set()) {
      attack_.emplace(settings.tamper, memory_);
    }
  }

  json::object run(const Source& source) {
    if (source.is_program()) {
      return run_program(source);
    }
    return source.kind == Source::Kind::trace ? run_trace(source) : run_traffic(source);
  }

 private:
  json::object run_program(const Source& source) {
    const std::filesystem::path path = source.kind == Source::Kind::workload
                                           ? path_of(workloads(), source.name, "workload")
                                           : std::filesystem::path(source.name);
    os::Process process({path, source.arguments}, settings_.os, size_, settings_.seed,
                        surroundings_.host);
    process.warn = surroundings_.warn;
    cpu::Core core("core", settings_.cpu, process, settings_.timing, control());

    json::object result = run_processor(core);
    if (const std::optional<int> code = process.exit_code(); code && result["exit_code"] == 0) {
      result["exit_code"] = *code;
    }
    result["output_digest"] = fmt::format("{:016x}", surroundings_.host.output_digest());
    result["touched_bytes"] = process.pages_touched() * os::page_bytes;
    return result;
  }

  json::object run_trace(const Source& source) {
    const trace::Trace trace =
        trace::open_trace(source.copy.empty() ? std::filesystem::path(source.name) : source.copy,
                          settings_.trace, surroundings_.is_interrupted);
    json::object result;
    if (trace.requests) {
      result = run_requests(*trace.requests);
    } else {
      cpu::TraceCore core("core", settings_.cpu, *trace.instructions, settings_.os.placement, size_,
                          settings_.seed, settings_.timing, control());
      result = run_processor(core);
      result["touched_bytes"] = core.pages_touched() * os::page_bytes;
    }
    result["trace"] = {
        {"format", trace.format},
        {"entered_at", trace.requests ? "engine" : "caches"},
        {"data", "made up where the trace gives none"},
        {"paced_by_timestamps",
         trace.has_timestamps && settings_.traffic.timestamps == traffic::Timestamps::follow}};
    return result;
  }

  json::object run_traffic(const Source& source) {
    const traffic::Pattern& pattern = traffic::find_pattern(source.name);
    settings_.traffic.resolve(pattern, size_);
    traffic::PatternSource requests(pattern, settings_.traffic, settings_.seed);
    return run_requests(requests);
  }

  // core ─ L1I, L1D ─ L2 ─ memory
  json::object run_processor(cpu::Processor& core) {
    cache::Cache l1i("l1i", settings_.l1i, settings_.cpu.clock, size_, settings_.timing);
    cache::Cache l1d("l1d", settings_.l1d, settings_.cpu.clock, size_, settings_.timing);
    cache::Cache l2("l2", settings_.l2, settings_.cpu.clock, size_, settings_.timing);
    core.instruction_port.bind(l1i.upstream);
    core.data_port.bind(l1d.upstream);
    l1i.downstream.bind(l2.upstream);
    l1d.downstream.bind(l2.upstream);
    l2.downstream.bind(memory_.engine.upstream);
    for (cache::Cache* cache : {&l1i, &l1d, &l2}) {
      measurement_.include(*cache);
    }

    json::object result = run_to_end(core);
    result["instructions"] = core.measured_items();
    result["total_instructions"] = core.instructions();
    result["region_of_interest"] = core.measured_region();
    return result;
  }

  // player ─ memory
  json::object run_requests(trace::RequestSource& requests) {
    traffic::Player player("player", requests, settings_.traffic, size_, settings_.seed,
                           settings_.timing, control());
    player.downstream.bind(memory_.engine.upstream);
    return run_to_end(player);
  }

  template <typename Initiator>
  json::object run_to_end(const Initiator& initiator) {
    tlm::tlm_global_quantum::instance().set(sc_core::sc_time::from_value(quantum));
    sc_core::sc_start();
    if (initiator.input_error()) {
      std::rethrow_exception(initiator.input_error());
    }
    json::object result = measurement_.result(initiator.ending(), initiator.measured_time());
    if (attack_) {
      result["tamper"] = attack_->result();
    }
    return result;
  }

  bus::RunControl control() { return measurement_.control(settings_.run); }

  PlatformSettings& settings_;
  const Surroundings& surroundings_;
  std::uint64_t size_;
  MemorySystem memory_;
  Measurement measurement_;
  std::optional<ScriptedAttack> attack_;
};

}  // namespace

json::object simulate(PlatformSettings settings, const Source& source,
                      const Surroundings& surroundings) {
  const auto began = std::chrono::steady_clock::now();
  const json::object figures = Platform(settings, surroundings).run(source);

  json::object result = result_header("run", settings, &source);
  result["figures"] = "simulated";
  result["unverified_data_released"] =
      settings.engine.release == protection::Release::early &&
      protection::find_scheme(settings.protection.scheme).authenticates();
  result["hardware"] = hardware_result(protection::Inventory(settings.design()));
  result.insert(figures.begin(), figures.end());
  result["host_seconds"] = seconds_since(began);
  return result;
}

}  // namespace memgrove::platforms
