#include "platforms/run_results.hpp"

#include <boost/json.hpp>

namespace memgrove::platforms {
namespace {

namespace json = boost::json;

// Null when there was nothing to average over.
json::value mean_nanoseconds(Time total, std::uint64_t count) {
  return count == 0 ? json::value()
                    : json::value(to_nanoseconds(total) / static_cast<double>(count));
}

json::object lookup_result(const protection::LookupCounts& counts) {
  return {{"hits", counts.hits}, {"misses", counts.misses}};
}

json::value latency_result(const engine::RequestStatistics::Direction& requests) {
  if (requests.completed == 0) {
    return {};
  }
  const auto mean = [&](Time total) { return mean_nanoseconds(total, requests.completed); };
  const auto percentile = [&](unsigned percent) {
    return to_nanoseconds(requests.latencies.percentile(percent));
  };
  return {{"mean_ns", mean(requests.latency.total())},
          {"median_ns", percentile(50)},
          {"p99_ns", percentile(99)},
          {"max_ns", percentile(100)},
          {"queue_ns", mean(requests.latency.queue)},
          {"data_ns", mean(requests.latency.data)},
          {"metadata_ns", mean(requests.latency.metadata)},
          {"cipher_ns", mean(requests.latency.cipher)}};
}

json::object traffic_result(const engine::LineCounts& lines) {
  constexpr std::array<const char*, protection::traffic_kinds> kinds{
      "data", "tags", "counters", "tree", "reencryption", "shadow"};
  json::object result;
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    result[kinds.at(kind)] = {{"read_bytes", lines.read.at(kind) * line_bytes},
                              {"written_bytes", lines.written.at(kind) * line_bytes}};
  }
  return result;
}

json::object engine_result(const engine::Engine& engine) {
  const protection::SchemeStatistics& statistics = engine.scheme().statistics;
  json::array levels;
  for (std::size_t level = 0; level < statistics.lookups.size(); ++level) {
    json::object counts = lookup_result(statistics.lookups[level]);
    counts["overflows"] = statistics.overflows[level];
    levels.emplace_back(std::move(counts));
  }
  json::object units;
  for (std::size_t kind = 0; kind < protection::unit_kinds; ++kind) {
    const auto unit = static_cast<protection::Unit>(kind);
    const protection::UnitStatistics used = engine.units().statistics(unit);
    units[protection::unit_names.at(kind)] = {
        {"count", engine.units().count(unit)},
        {"jobs", used.jobs},
        {"span_ns", to_nanoseconds(used.last_end - std::min(used.last_end, used.first_start))},
        {"busy_ns", to_nanoseconds(used.busy)}};
  }
  return {{"levels", levels},
          {"tag_cache", lookup_result(statistics.tag_lookups)},
          {"units", units},
          {"random_bits", statistics.random_bits},
          {"log_writes", statistics.log_writes},
          {"dirty_entries", engine.scheme().dirty_entries()}};
}

}  // namespace

json::object ending_result(const bus::Ending& ending,
                           const std::optional<protection::Failure>& failure) {
  constexpr std::array reasons{"stalled", "finished", "limit", "interrupted", "fault", "bus_error"};
  constexpr std::array failures{"integrity_failure", "counter_exhausted", "memory_error",
                                "rtl_error", "power_cut"};
  json::object why{{"reason", reasons.at(static_cast<std::size_t>(ending.reason))},
                   {"message", ending.message}};
  if (failure) {
    why = {{"reason", failures.at(static_cast<std::size_t>(failure->kind))},
           {"message", failure->what()},
           {"address", failure->address},
           {"level", failure->level ? json::value(*failure->level) : json::value()},
           {"time_ns", to_nanoseconds(failure->time)}};
  }
  const bool finished = !failure && ending.reason == bus::Ending::Reason::finished;
  const bool tampered = failure && failure->kind == protection::Failure::Kind::integrity;
  return {{"ending", why},
          {"exit_code", finished ? json::value(0) : json::value()},
          {"integrity_failures", tampered ? 1 : 0},
          {"instructions", 0}};
}

json::object cache_result(const cache::CacheStatistics& statistics) {
  return {{"accesses", statistics.accesses},
          {"misses", statistics.misses},
          {"write_backs", statistics.write_backs},
          {"prefetches", statistics.prefetches},
          {"useful_prefetches", statistics.useful_prefetches},
          {"dirty_lines", statistics.dirty_lines}};
}

json::object memory_system_result(const MemorySystem& memory) {
  json::object result;
  const engine::RequestStatistics& requests = memory.engine.requests();
  result["requests"] = {{"reads", requests.reads.received},
                        {"writes", requests.writes.received},
                        {"completed", requests.reads.completed + requests.writes.completed},
                        {"mean_read_latency_ns", mean_nanoseconds(requests.reads.latency.total(),
                                                                  requests.reads.completed)},
                        {"read_latency", latency_result(requests.reads)},
                        {"write_latency", latency_result(requests.writes)}};
  result["engine"] = engine_result(memory.engine);
  result["traffic"] = traffic_result(memory.engine.lines());

  const memory::MemoryStatistics device = memory.controller.statistics();
  result["memory"] = {
      {"reads", device.reads},
      {"writes", device.writes},
      {"data_bytes", (device.reads + device.writes - device.metadata_lines) * line_bytes},
      {"metadata_bytes", device.metadata_lines * line_bytes},
      {"row_hits", device.row_hits},
      {"row_misses", device.row_misses},
      {"forwarded_reads", device.forwarded_reads},
      {"merged_writes", device.merged_writes},
      {"device_reads", device.device_reads},
      {"device_writes", device.device_writes},
      {"queued_writes", device.queued_writes},
      {"refreshes", device.refreshes}};
  return result;
}

void add_utilisation(json::object& result) {
  const double time = result["sim_time_ns"].as_double();
  for (auto& [kind, value] : result["engine"].at("units").as_object()) {
    json::object& units = value.as_object();
    // Write-backs may go on after the last answer.
    const double capacity =
        std::max(time, units["span_ns"].as_double()) * units["count"].to_number<double>();
    units["utilisation"] = capacity > 0 ? units["busy_ns"].as_double() / capacity : 0;
  }
}

}  // namespace memgrove::platforms
