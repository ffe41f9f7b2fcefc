#include "terminal/fields.hpp"

#include <fmt/core.h>

#include <boost/json.hpp>
#include <cmath>

#include "base/quantity.hpp"
#include "terminal/table.hpp"

namespace memgrove::cli {
namespace {

namespace json = boost::json;

double device_accesses(const json::value& run) {
  return number(run, "/memory/device_reads") + number(run, "/memory/device_writes");
}

bool is_paced(const json::value& run) {
  return has(run, "trace") && run.at_pointer("/trace/paced_by_timestamps") == true;
}

}  // namespace

bool has(const json::value& result, std::string_view key) {
  return result.is_object() && result.get_object().contains(key);
}

double number(const json::value& result, std::string_view pointer) {
  const json::value& field = result.at_pointer(pointer);
  return field.is_null() ? 0 : field.to_number<double>();
}

std::string text(const json::value& result, std::string_view pointer) {
  const json::value& field = result.at_pointer(pointer);
  return field.is_string() ? std::string(field.get_string()) : json::serialize(field);
}

std::string size(const json::value& result, std::string_view pointer) {
  return format_size(result.at_pointer(pointer).to_number<std::uint64_t>());
}

std::string design_of(const json::value& result) {
  const json::value& design = result.at_pointer("/config/protection");
  std::string line = text(design, "/scheme") + " over " + size(design, "/size");
  if (number(design, "/depth") == 0) {
    return text(design, "/scheme") == "none" ? line
                                             : line + ": " + size(design, "/leaf") + " leaves";
  }
  line += fmt::format(": arity {}, depth {}, {} leaves, ", text(design, "/arity"),
                      text(design, "/depth"), size(design, "/leaf"));
  if (const std::string recovery = text(design, "/recovery");
      recovery != "none" && recovery != text(design, "/scheme")) {
    line += recovery + " recovery, ";
  }
  if (text(design, "/counters") != "none") {
    return line + text(design, "/counters") + " counters (" + text(design, "/initial") + ")";
  }
  return line + (text(design, "/scheme") == "merkle" ? text(design, "/hash_bits") + "-bit hashes"
                                                     : "order " + text(design, "/order"));
}

double bytes_moved(const json::value& run) {
  return number(run, "/memory/data_bytes") + number(run, "/memory/metadata_bytes");
}

bool succeeded(const json::value& run) {
  return run.at("exit_code") == 0 || text(run, "/ending/reason") == "limit";
}

std::string ending_of(const json::value& run) {
  const std::string reason = text(run, "/ending/reason");
  const std::string message = text(run, "/ending/message");
  if (reason == "finished") {
    return succeeded(run) ? reason : "the program exited with status " + text(run, "/exit_code");
  }
  return message.empty() ? reason : message;
}

json::object ratios_of(const json::value& run, const json::value& baseline) {
  if (run.at("exit_code") != baseline.at("exit_code") ||
      run.at_pointer("/ending/reason") != baseline.at_pointer("/ending/reason")) {
    return {{"error", ending_of(run)}};
  }
  // A program that prints the time varies by a few instructions; one that works to the clock, by
  // many.
  const double expected = number(baseline, "/instructions");
  if (std::abs(number(run, "/instructions") - expected) > std::max(expected / 100, 2000.0)) {
    return {{"error", fmt::format("ran {} instructions, not {}: its work depends on the time",
                                  text(run, "/instructions"), text(baseline, "/instructions"))}};
  }
  const auto ratio = [](double own, double base) {
    return base > 0 ? json::value(own / base) : json::value();
  };
  const json::value slowdown = ratio(number(run, "/sim_time_ns"), number(baseline, "/sim_time_ns"));
  return {{"slowdown", is_paced(run) ? json::value() : slowdown},
          {"traffic_ratio", ratio(bytes_moved(run), bytes_moved(baseline))},
          {"device_traffic_ratio", ratio(device_accesses(run), device_accesses(baseline))},
          {"same_output",
           !has(run, "output_digest") || run.at("output_digest") == baseline.at("output_digest")}};
}

std::string caveats_of(const json::value& run) {
  std::string lines;
  if (has(run, "region_of_interest") && run.at("region_of_interest") == true) {
    lines += fmt::format("Measured in the program's region of interest: {} of {} instructions.\n",
                         grouped(number(run, "/instructions")),
                         grouped(number(run, "/total_instructions")));
  }
  if (text(run, "/config/source/kind") == "workload" && run.at("region_of_interest") == false) {
    lines += "The run ended before the workload's region of interest: this is its set-up.\n";
  }
  if (has(run, "caches")) {
    const double dirty =
        number(run, "/caches/l1d/dirty_lines") + number(run, "/caches/l2/dirty_lines");
    if (dirty > 1000 && dirty > number(run, "/requests/writes") / 4) {
      lines +=
          fmt::format("{} lines were written, and {} more stayed dirty in the caches at no cost.\n",
                      grouped(number(run, "/requests/writes")), grouped(dirty));
    }
  }
  if (has(run, "trace")) {
    lines +=
        fmt::format("The {} trace entered at the {}. Its data is {}.\n", text(run, "/trace/format"),
                    text(run, "/trace/entered_at"), text(run, "/trace/data"));
  }
  if (has(run, "tamper")) {
    lines += run.at_pointer("/tamper/struck_ns").is_null()
                 ? "Memory was not accessed from tamper.at on, so the probe never struck.\n"
                 : fmt::format("At {} the probe altered {} bytes of memory ({}).\n",
                               rough_time(number(run, "/tamper/struck_ns")),
                               grouped(number(run, "/tamper/altered_bytes")),
                               text(run, "/config/tamper/kind"));
  }
  if (is_paced(run)) {
    lines += "Its timestamps set the pace, so the time is no measure of a program's slowdown.\n";
  }
  if (text(run, "/config/engine/method") == "fixed-latency") {
    lines +=
        "A fixed latency stood in for the engine: NOTHING was protected, and no metadata moved.\n";
  }
  if (run.at("unverified_data_released") == true) {
    lines += "Data was released BEFORE it had verified (engine.release = early).\n";
  }
  return lines;
}

}  // namespace memgrove::cli
