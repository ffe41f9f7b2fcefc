#include <boost/algorithm/string/join.hpp>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/hardware_table.hpp"
#include "platforms/platform.hpp"
#include "protection/inventory.hpp"
#include "rtl/cosim/verilated_units.hpp"
#include "terminal/fields.hpp"
#include "terminal/progress.hpp"
#include "terminal/table.hpp"

namespace memgrove::cli {
namespace {

std::string latency_of(const boost::json::value& run, const std::string& direction) {
  const double count = number(run, "/requests/" + direction + "s");
  const boost::json::value& latency = run.at_pointer("/requests/" + direction + "_latency");
  if (latency.is_null()) {
    return grouped(count);
  }
  return fmt::format("{} with latency: mean {:.1f} ns, median {:.1f}, 99th percentile {:.1f}",
                     grouped(count), number(latency, "/mean_ns"), number(latency, "/median_ns"),
                     number(latency, "/p99_ns"));
}

std::string percent(double part, double whole) {
  return whole > 0 ? fmt::format("{:.0f} %", 100 * part / whole) : "-";
}

void add_memory_rows(const boost::json::value& run, std::vector<Row>& rows) {
  std::vector<std::string> kinds;
  for (const auto& [kind, bytes] : run.at("traffic").as_object()) {
    if (const double moved = number(bytes, "/read_bytes") + number(bytes, "/written_bytes");
        moved > 0) {
      kinds.push_back(fmt::format("{} {}", std::string(kind), rough_size(moved)));
    }
  }
  rows.push_back({"memory traffic", kinds.empty() ? "none" : boost::join(kinds, ", ")});
  const std::string technology = text(run, "/config/memory/technology");
  if (technology == "dram") {
    const double hits = number(run, "/memory/row_hits");
    rows.push_back({"row hits", percent(hits, hits + number(run, "/memory/row_misses"))});
  } else if (technology == "nvm") {
    rows.push_back({"NVM writes", grouped(number(run, "/memory/device_writes")) + " lines"});
  }
}

void add_engine_rows(const boost::json::value& run, std::vector<Row>& rows) {
  double overflows = 0;
  std::vector<std::string> hit_rates;
  for (const boost::json::value& level : run.at_pointer("/engine/levels").as_array()) {
    overflows += number(level, "/overflows");
    const double hits = number(level, "/hits");
    hit_rates.push_back(percent(hits, hits + number(level, "/misses")));
  }
  if (hit_rates.empty()) {
    return;
  }
  rows.push_back({"hits, top level first", boost::join(hit_rates, ", ")});
  rows.push_back(
      {"units busy",
       fmt::format("AE {}, MAC {}", percent(number(run, "/engine/units/ae/utilisation"), 1),
                   percent(number(run, "/engine/units/mac/utilisation"), 1))});
  if (const std::string counters = text(run, "/config/protection/counters");
      counters != "none" && counters != "plain") {
    rows.push_back({"overflows", grouped(overflows)});
  }
  if (number(run, "/engine/random_bits") > 0) {
    rows.push_back({"random bits", grouped(number(run, "/engine/random_bits"))});
  }
}

void print_summary(const boost::json::value& run) {
  std::vector<Row> rows{{"ending", ending_of(run)},
                        {"time", rough_time(number(run, "/sim_time_ns"))}};
  if (number(run, "/instructions") > 0) {
    rows.push_back({"instructions", grouped(number(run, "/instructions"))});
  }
  rows.push_back({"reads", latency_of(run, "read")});
  if (const boost::json::value& read = run.at_pointer("/requests/read_latency"); !read.is_null()) {
    rows.push_back(
        {"mean read", fmt::format("queue {:.1f} + data {:.1f} + metadata {:.1f} + cipher {:.1f} ns",
                                  number(read, "/queue_ns"), number(read, "/data_ns"),
                                  number(read, "/metadata_ns"), number(read, "/cipher_ns"))});
  }
  rows.push_back({"writes", latency_of(run, "write")});
  add_memory_rows(run, rows);
  add_engine_rows(run, rows);
  if (const std::string blocks = rtl_blocks_of(run.at("hardware")); !blocks.empty()) {
    rows.push_back({"in RTL", blocks});
  }
  fmt::print(stderr, "\n{}, on {}\nSimulated ({}) in {:.2f} s of host time:\n", design_of(run),
             text(run, "/config/memory/device"), text(run, "/config/timing"),
             number(run, "/host_seconds"));
  print_table(stderr, rows);
  fmt::print(stderr, "{}", caveats_of(run));
}

}  // namespace

int run_command(const Invocation& invocation) {
  platforms::PlatformSettings settings = invocation.configuration().resolved();
  const auto rtl = std::make_shared<rtl::VerilatedUnits>(settings.seed, invocation.waveform);
  settings.engine.rtl_provider = rtl;
  if (invocation.waveform && !protection::Inventory(settings.design()).uses_rtl()) {
    throw InputError("--waveform: nothing runs as RTL; add --set engine.rtl=units");
  }
  if (!invocation.source) {
    throw InputError("run needs --workload NAME, --program ELF, --trace FILE or --traffic PATTERN");
  }
  const platforms::Source& source = *invocation.source;
  const auto host = os::make_host(source.directories, {}, interrupted);
  catch_interrupts();

  // A status line would be written over by a program's own output.
  StatusLine status;
  const auto heartbeat = [&](std::uint64_t done) {
    if (!source.is_program() && status.due()) {
      status.show(grouped(static_cast<double>(done)) + " done");
    }
    return !interrupted();
  };
  const boost::json::object result = platforms::simulate(settings, source,
                                                         {.host = *host,
                                                          .warn = print_warning,
                                                          .heartbeat = heartbeat,
                                                          .request_csv = invocation.csv_path,
                                                          .timeline = invocation.timeline_path,
                                                          .is_interrupted = interrupted});
  status.wipe();

  print_summary(result);
  invocation.save(result);
  for (const auto& [file, is_whole] : rtl->waveform_files()) {
    if (!is_whole) {
      throw InputError("--waveform: cannot write {}", file.string());
    }
    fmt::print(stderr, "Wrote {}\n", file.string());
  }
  if (has(result, "error")) {
    throw InputError("{}", text(result, "/error"));
  }
  return succeeded(result) ? exit_success : exit_failure;
}

}  // namespace memgrove::cli
