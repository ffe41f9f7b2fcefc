#include "sweep/measures.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "terminal/fields.hpp"

namespace memgrove::sweep {
namespace {

namespace json = boost::json;
using cli::number;
using enum Measure::Combined;

Value field_of(const json::value& result, std::string_view pointer) {
  boost::system::error_code error;
  const json::value* field = result.find_pointer(pointer, error);
  return field != nullptr && field->is_number() ? Value(field->to_number<double>()) : Value();
}

Value ratio(double part, double whole) {
  return whole > 0 ? Value(part / whole) : Value();
}

double total(const json::value& list, std::string_view field) {
  double sum = 0;
  for (const json::value& item : list.as_array()) {
    sum += number(item, field);
  }
  return sum;
}

Value bytes_per_request(const json::value& run, std::string_view kind) {
  if (!cli::has(run.at("traffic"), kind)) {
    return {};
  }
  const json::value& moved = run.at("traffic").at(kind);
  return ratio(number(moved, "/read_bytes") + number(moved, "/written_bytes"),
               number(run, "/requests/reads") + number(run, "/requests/writes"));
}

// Only generated traffic has requests of a known size.
Value bandwidth(const json::value& run, std::string_view requests) {
  return cli::text(run, "/config/source/kind") == "traffic"
             ? ratio(1000 * number(run, requests) * number(run, "/config/traffic/request_size"),
                     number(run, "/sim_time_ns"))
             : Value();
}

Value hit_rate(const json::value& run, std::string_view cache) {
  const json::value& counts = run.at_pointer(cache);
  if (counts.is_array() && counts.get_array().empty()) {
    return {};
  }
  const json::value& last = counts.is_array() ? counts.get_array().back() : counts;
  return ratio(100 * number(last, "/hits"), number(last, "/hits") + number(last, "/misses"));
}

Value upper_hit_rate(const json::value& run, std::string_view field) {
  json::array levels = run.at_pointer(field).as_array();
  levels.resize(std::max<std::size_t>(levels.size(), 1) - 1);
  return ratio(100 * total(levels, "/hits"), total(levels, "/hits") + total(levels, "/misses"));
}

Value overflow_rate(const json::value& run, std::string_view levels) {
  return ratio(1000 * total(run.at_pointer(levels), "/overflows"), number(run, "/requests/writes"));
}

Value percent_of_data(const json::value& cost, std::string_view bytes) {
  return ratio(100 * number(cost, bytes), number(cost, "/covered_bytes"));
}

// What the modes' own logic, and any generators of masks, add to the cipher cores.
Value area_over_cores(const json::value& cost, std::string_view field) {
  const Value area = field_of(cost, field);
  if (!area) {
    return {};
  }
  double cores = 0;
  for (const json::value& units : cost.at_pointer("/hardware/units").as_array()) {
    for (const json::value& block : units.at("blocks").as_array()) {
      if (cli::has(block, "latency")) {
        cores += number(units, "/count") * number(block, "/gate_equivalents");
      }
    }
  }
  return ratio(*area, cores);
}

// A leaf unit lists its own logic, and then its cores.
Value in_core_latencies(const json::value& cost, std::string_view cycles) {
  return ratio(number(cost, cycles),
               field_of(cost, "/hardware/units/0/blocks/1/latency").value_or(0));
}

Value if_recovering(const json::value& result, std::string_view field) {
  return cli::text(result, "/config/protection/recovery") == "none" ? Value()
                                                                    : field_of(result, field);
}

Value recovery_time(const json::value& cost, std::string_view field) {
  const Value nanoseconds = if_recovering(cost, field);
  return nanoseconds ? Value(*nanoseconds / 1e6) : Value();
}

Value all_attacks(const json::value& result, std::string_view field) {
  return total(result.at("attacks"), field);
}

// No bytes is no result where the attack cannot see them even on an open copy.
Value key_bytes(const json::value& leak, std::string_view campaign) {
  const json::value& found = leak.at_pointer(campaign);
  const bool could_succeed = found.at("key_bytes_modelled") == found.at("key_bytes");
  return could_succeed || number(found, "/key_bytes_recovered") > 0
             ? field_of(found, "/key_bytes_recovered")
             : Value();
}

constexpr auto table = std::to_array<Measure>({
    {"slowdown", "Slowdown", "×", "run", "/slowdown", nullptr, geometric_mean},
    {"traffic_ratio", "Memory traffic", "×", "run", "/traffic_ratio", nullptr, geometric_mean},
    {"sim_time_ns", "Run time", "ns", "run", "/sim_time_ns", nullptr, geometric_mean},
    {"instructions", "Instructions", "", "run", "/instructions"},
    {"read_latency_ns", "Read latency", "ns", "run", "/requests/read_latency/mean_ns"},
    {"read_queue_ns", "Read: queue", "ns", "run", "/requests/read_latency/queue_ns"},
    {"read_data_ns", "Read: data", "ns", "run", "/requests/read_latency/data_ns"},
    {"read_metadata_ns", "Read: metadata", "ns", "run", "/requests/read_latency/metadata_ns"},
    {"read_cipher_ns", "Read: cipher", "ns", "run", "/requests/read_latency/cipher_ns"},
    {"write_latency_ns", "Write latency", "ns", "run", "/requests/write_latency/mean_ns"},
    {"longest_write_ns", "Longest write", "ns", "run", "/requests/write_latency/max_ns", nullptr,
     most},
    {"read_mb_per_s", "Read bandwidth", "MB/s", "run", "/requests/reads", bandwidth},
    {"write_mb_per_s", "Write bandwidth", "MB/s", "run", "/requests/writes", bandwidth},
    {"data_traffic", "Traffic: data", "B/request", "run", "data", bytes_per_request},
    {"tag_traffic", "Traffic: tags", "B/request", "run", "tags", bytes_per_request},
    {"counter_traffic", "Traffic: lowest level", "B/request", "run", "counters", bytes_per_request},
    {"tree_traffic", "Traffic: upper levels", "B/request", "run", "tree", bytes_per_request},
    {"reencryption_traffic", "Traffic: re-encryption", "B/request", "run", "reencryption",
     bytes_per_request},
    {"shadow_traffic", "Traffic: shadow table", "B/request", "run", "shadow", bytes_per_request},
    {"node_hit_percent", "Hits: lowest level", "%", "run", "/engine/levels", hit_rate},
    {"upper_hit_percent", "Hits: upper levels", "%", "run", "/engine/levels", upper_hit_rate},
    {"tag_hit_percent", "Hits: leaf tags", "%", "run", "/engine/tag_cache", hit_rate},
    {"overflows_per_1000", "Overflows", "per 1,000 writes", "run", "/engine/levels", overflow_rate},
    {"area_ge", "Area", "GE", "cost", "/hardware/gate_equivalents", nullptr, most},
    {"area_over_cores", "Area over the bare cores", "×", "cost", "/hardware/gate_equivalents",
     area_over_cores, most},
    {"flip_flops", "Flip-flops", "", "cost", "/hardware/flip_flops", nullptr, most},
    {"storage_percent", "Storage", "%", "cost", "/metadata_bytes", percent_of_data, most},
    {"packed_storage_percent", "Packed storage", "%", "cost", "/metadata_bytes_packed",
     percent_of_data},
    {"metadata_bytes_packed", "Packed metadata", "B", "cost", "/metadata_bytes_packed"},
    {"covered_bytes", "Protected size", "B", "cost", "/covered_bytes"},
    {"on_chip_bits", "State on chip", "bits", "cost", "/on_chip_bits"},
    {"metadata_cache_bytes", "Metadata cache", "B", "cost", "/metadata_cache_bytes"},
    {"arity", "Arity", "", "cost", "/config/protection/arity"},
    {"depth", "Depth", "levels", "cost", "/depth"},
    {"verify_cycles", "Verify", "cycles", "cost", "/verify_cycles"},
    {"update_cycles", "Update", "cycles", "cost", "/update_cycles"},
    {"verify_over_core", "Verify over the bare core", "×", "cost", "/verify_cycles",
     in_core_latencies},
    {"verify_ns", "Verify time", "ns", "cost", "/verify_ns"},
    {"recovery_ms", "Recovery time", "ms", "cost", "/recovery_ns", recovery_time, most},
    {"recovery_cipher_blocks", "Recovery: cipher", "blocks", "cost", "/recovery/cipher_blocks",
     if_recovering},
    {"recovery_read_bytes", "Recovery: read", "B", "cost", "/recovery/read_bytes", if_recovering},
    {"recovery_written_bytes", "Recovery: written", "B", "cost", "/recovery/written_bytes",
     if_recovering},
    {"attack_trials", "Attacks", "", "attack", "/trials", all_attacks},
    {"undetected", "Undetected attacks", "", "attack", "/undetected", all_attacks, most},
    {"crash_trials", "Power cuts", "", "crash", "/trials"},
    {"recovered", "Cuts recovered", "", "crash", "/recovered", nullptr, least},
    {"lost_writes", "Lost writes", "", "crash", "/lost_writes", nullptr, most},
    {"undetected_in_outage", "Undetected in an outage", "", "crash", "/undetected", all_attacks,
     most},
    {"max_t1", "First-order |t|", "", "leak", "/max_t/0", nullptr, most},
    {"max_t2", "Second-order |t|", "", "leak", "/max_t/1", nullptr, most},
    {"core_key_bytes_recovered", "Key bytes from the core alone", "", "leak", "/core", key_bytes,
     most},
    {"key_bytes_recovered", "Key bytes from the engine", "", "leak", "/platform", key_bytes, most},
});

}  // namespace

json::value json_of(const Value& value) {
  return value && std::isfinite(*value) ? json::value(*value) : json::value();
}

Value Measure::of(const json::value& result) const {
  return compute != nullptr ? compute(result, field) : field_of(result, field);
}

std::string_view Measure::source() const {
  if (command != "cost") {
    return "simulated";
  }
  return field.starts_with("/hardware/") ? "synthesised" : "computed";
}

std::span<const Measure> measures() {
  return table;
}

std::vector<std::string> measure_names() {
  std::vector<std::string> names(table.size());
  std::ranges::transform(table, names.begin(), &Measure::name);
  return names;
}

std::size_t measure_index(std::string_view name) {
  const auto* found = std::ranges::find(table, name, &Measure::name);
  if (found == table.end()) {
    throw InputError("there is no measure \"{:.100}\"", name);
  }
  return found - table.begin();
}

}  // namespace memgrove::sweep
