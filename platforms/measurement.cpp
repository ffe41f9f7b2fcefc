#include "platforms/measurement.hpp"

#include <boost/json.hpp>

#include "platforms/run_results.hpp"

namespace memgrove::platforms {
namespace {

std::string describe_stall() {
  std::string story = "the simulation stalled";
  for (const sc_core::sc_object* object : sc_core::sc_get_top_level_objects()) {
    if (const auto* module = dynamic_cast<const bus::Stallable*>(object)) {
      const std::string waiting = module->waiting_for();
      story += fmt::format("\n    {}: {}", object->name(), waiting.empty() ? "idle" : waiting);
    }
  }
  return story;
}

}  // namespace

Measurement::Measurement(MemorySystem& memory, const Surroundings& surroundings)
    : memory_(memory), surroundings_(surroundings) {}

bus::RunControl Measurement::control(const bus::RunWindows& windows) {
  return {windows, surroundings_.heartbeat, [this] { start(); }, [this] { stop(); }};
}

void Measurement::start() {
  started_ = true;
  figures_.reset();
  memory_.engine.reset_statistics();
  memory_.controller.reset_statistics();
  for (cache::Cache* cache : caches_) {
    cache->reset_statistics();
  }
  if (surroundings_.observer) {
    surroundings_.measuring_begins();
    memory_.engine.observe(surroundings_.observer);
  } else if (!surroundings_.request_csv.empty() || !surroundings_.timeline.empty()) {
    log_.emplace(surroundings_.request_csv, surroundings_.timeline);
    memory_.engine.observe([this](const engine::RequestRecord& request) { log_->add(request); });
  }
}

void Measurement::stop() {
  figures_ = memory_system_result(memory_);
  for (const cache::Cache* cache : caches_) {
    figures_->emplace("caches", boost::json::object()).first->value().as_object()[cache->name()] =
        cache_result(cache->statistics());
  }
  memory_.engine.observe({});
  if (log_) {
    unwritten_ = log_->close();
  }
}

boost::json::object Measurement::result(bus::Ending ending, Time time) {
  if (ending.reason == bus::Ending::Reason::running) {
    ending.message = describe_stall();
  }
  // A run that failed in its warm-up has measured nothing.
  if (!started_) {
    start();
  }
  if (!figures_) {
    stop();
  }
  boost::json::object result = ending_result(ending, memory_.engine.failure());
  result["sim_time_ns"] = to_nanoseconds(time);
  result.insert(figures_->begin(), figures_->end());
  add_utilisation(result);
  if (!unwritten_.empty()) {
    result["error"] = "cannot write " + unwritten_;
  }
  return result;
}

}  // namespace memgrove::platforms
