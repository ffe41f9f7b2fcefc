#include <fcntl.h>

#include <cstring>
#include <fstream>

#include "base/errors.hpp"
#include "base/interruption.hpp"
#include "cli/commands.hpp"
#include "cli/comparison_table.hpp"
#include "cli/workers.hpp"
#include "os/descriptor.hpp"
#include "platforms/comparison.hpp"
#include "platforms/platform.hpp"
#include "platforms/results.hpp"
#include "terminal/fields.hpp"
#include "terminal/progress.hpp"

namespace memgrove::cli {
namespace {

namespace json = boost::json;
using platforms::Contender;
using platforms::Source;

// Every design must read the same trace, and a pipe can be read only once. A part of it
// must not pass for the whole, so this throws Interrupted at Ctrl-C.
std::filesystem::path copy_if_stream(const Source& source, const std::filesystem::path& scratch) {
  const std::filesystem::path path = source.name == "-" ? "/dev/stdin" : source.name;
  if (source.kind != Source::Kind::trace || (source.name != "-" && !is_other(path))) {
    return {};
  }
  create_directory(scratch / "copy-of");
  std::filesystem::path copy = scratch / "copy-of" / path.filename();
  const auto refusal = [&] {
    return InputError("cannot copy {} to {}: {}", source.name, copy.string(), std::strerror(errno));
  };
  // Opening a FIFO would otherwise wait for its writer, and not hear of Ctrl-C.
  const os::Descriptor stream(source.name == "-" ? dup(STDIN_FILENO)
                                                 : open(path.c_str(), O_RDONLY | O_NONBLOCK));
  if (stream.get() < 0) {
    throw refusal();
  }
  std::ofstream file(copy, std::ios::binary);
  std::vector<char> buffer(mib);
  for (ssize_t count = -1; count != 0;) {
    wait_until_ready({stream.get(), POLLIN, 0}, interrupted);
    count = read(stream.get(), buffer.data(), buffer.size());
    if (interrupted()) {
      throw Interrupted();
    }
    if (count < 0 ? errno != EAGAIN : !file.write(buffer.data(), count).flush()) {
      throw refusal();
    }
  }
  return copy;
}

// The baseline alone meets the user's files and streams. The others replay what it saw.
Workers::Work work_for(const Contender& contender, const Source& source,
                       const std::filesystem::path& journal, bool is_baseline) {
  return [&, journal, is_baseline](Workers::Progress& progress) {
    const auto host = is_baseline ? os::make_recording_host(
                                        os::make_host(source.directories, {}, interrupted), journal)
                                  : os::make_replaying_host(journal);
    platforms::Surroundings surroundings{.host = *host, .heartbeat = [&](std::uint64_t done) {
                                           progress = done;
                                           return !interrupted();
                                         }};
    if (is_baseline) {
      surroundings.warn = print_warning;
    }
    return platforms::simulate(*contender.settings, source, surroundings);
  };
}

json::value run_baseline(Workers& workers, const Workers::Work& work) {
  workers.start(0, work);
  while (workers.running() > 0) {
    workers.poll();
  }
  const std::string context = "without protection: ";
  workers.rethrow(0, context);
  const json::value& baseline = workers.result(0);
  if (baseline.at("exit_code").is_null() && !succeeded(baseline) && !interrupted()) {
    throw std::runtime_error(context + ending_of(baseline));
  }
  return baseline;
}

void run_others(Workers& workers, const std::vector<Contender>& all, const Source& source,
                const std::filesystem::path& journal, unsigned at_once) {
  const auto length = static_cast<double>(std::max<std::uint64_t>(workers.progress(0), 1));
  StatusLine status;
  // The last designs take the longest, so they start first.
  std::size_t waiting = all.size() - 1;
  while (workers.running() > 0 || (waiting > 0 && !interrupted())) {
    for (; waiting > 0 && workers.running() < at_once && !interrupted(); --waiting) {
      if (all[waiting].settings) {
        workers.start(waiting, work_for(all[waiting], source, journal, false));
      }
    }
    workers.poll();
    if (status.due()) {
      double done = 0;
      for (std::size_t job = waiting + 1; job < all.size(); ++job) {
        const bool ended = !all[job].settings || !workers.result(job).is_null();
        done += ended ? 1 : std::min(1.0, static_cast<double>(workers.progress(job)) / length);
      }
      status.show(fmt::format("Simulating {} designs: {:.0f} %", all.size() - 1,
                              100 * done / static_cast<double>(all.size() - 1)));
    }
  }
}

json::object design_result(const Contender& contender, const json::value& run,
                           const json::value& baseline) {
  json::object design{{"name", contender.name}};
  if (!contender.settings || run.is_null() || has(run, "error")) {
    design["error"] = !contender.settings ? contender.refusal
                      : run.is_null()     ? "not run"
                                          : text(run, "/error");
    return design;
  }
  design["run"] = run;
  design["cost"] = platforms::cost_result(*contender.settings);
  const json::object ratios = ratios_of(run, baseline);
  design.insert(ratios.begin(), ratios.end());
  if (!ratios.contains("error")) {
    design["storage_overhead"] =
        number(design["cost"], "/metadata_bytes") / number(design["cost"], "/covered_bytes");
  }
  return design;
}

}  // namespace

int compare_command(const Invocation& invocation) {
  const platforms::Configuration configuration = invocation.configuration();
  const std::vector<Contender> all = platforms::contenders(configuration);
  Source source = invocation.source.value_or(Source{Source::Kind::workload, "hash-table"});

  catch_interrupts();
  Workers workers(all.size());
  source.copy = copy_if_stream(source, workers.scratch());
  const std::filesystem::path journal = workers.scratch() / "journal";
  const json::value baseline = run_baseline(workers, work_for(all.front(), source, journal, true));
  run_others(workers, all, source, journal, invocation.at_once());

  // What is automatic stays so here, since it differs between the designs.
  platforms::PlatformSettings shared = configuration.settings();
  shared.protection.size = all.front().settings->protection.size;
  json::object result = platforms::result_header("compare", shared, &source);
  json::array& designs = result["designs"].emplace_array();
  bool all_ran = succeeded(baseline);
  for (std::size_t job = 0; job < all.size(); ++job) {
    designs.emplace_back(design_result(all[job], workers.result(job), baseline));
    all_ran = all_ran && (!has(designs.back(), "error") || !all[job].settings);
  }
  print_comparison(result, all);
  invocation.save(result);
  return all_ran ? exit_success : exit_failure;
}

}  // namespace memgrove::cli
