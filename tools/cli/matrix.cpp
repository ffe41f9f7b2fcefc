#include "cli/matrix.hpp"

#include <boost/json.hpp>

#include "cli/workers.hpp"
#include "probes/tampering.hpp"
#include "terminal/fields.hpp"
#include "terminal/progress.hpp"

namespace memgrove::cli {
namespace {

namespace json = boost::json;
using platforms::Workload;

Workload workload_of(const Invocation& invocation, const platforms::PlatformSettings& settings) {
  if (!invocation.source) {
    return Workload::walk(*settings.protection.size, settings.seed);
  }
  const auto host = os::make_host(invocation.source->directories, {}, interrupted);
  return Workload::record(settings, *invocation.source,
                          {.host = *host,
                           .warn = print_warning,
                           .heartbeat = [](std::uint64_t) { return !interrupted(); },
                           .is_interrupted = interrupted});
}

void run_all(Workers& workers, const platforms::LineUp& all, const Workload& workload,
             Campaign& campaign, unsigned at_once) {
  // The platform's own design goes first, and then the last, which take the longest.
  std::vector<std::size_t> waiting;
  for (std::size_t job = 0; job < all.designs.size(); ++job) {
    if (job != all.own && all.designs[job].settings) {
      waiting.push_back(job);
    }
  }
  waiting.push_back(all.own);
  StatusLine status;
  while (workers.running() > 0 || !waiting.empty()) {
    for (; !waiting.empty() && workers.running() < at_once; waiting.pop_back()) {
      const platforms::PlatformSettings& settings = *all.designs[waiting.back()].settings;
      workers.start(waiting.back(), [&](Workers::Progress& progress) {
        return campaign(settings, workload, [&](std::uint64_t trials) {
          progress = trials;
          return !interrupted();
        });
      });
    }
    workers.poll();
    if (status.due()) {
      double trials = 0;
      for (std::size_t job = 0; job < all.designs.size(); ++job) {
        trials += static_cast<double>(workers.progress(job));
      }
      status.show(fmt::format("{} trials done; {} designs to go", grouped(trials),
                              waiting.size() + workers.running()));
    }
  }
}

const json::value* trials_of(const json::value& design, const std::string& kind) {
  if (!has(design, "attacks")) {
    return nullptr;
  }
  const json::array& attacks = design.at("attacks").as_array();
  const auto* found = std::ranges::find_if(
      attacks, [&](const json::value& attack) { return text(attack, "/kind") == kind; });
  return found == attacks.end() ? nullptr : found;
}

}  // namespace

int run_matrix(const Invocation& invocation, platforms::Recoveries recoveries, Campaign& campaign,
               void (&print)(std::FILE*, const json::value&)) {
  const platforms::LineUp all = platforms::line_up(invocation.configuration(), recoveries);
  catch_interrupts();
  const Workload workload = workload_of(invocation, *all.designs[all.own].settings);
  Workers workers(all.designs.size());
  run_all(workers, all, workload, campaign, invocation.at_once());

  workers.rethrow(all.own);
  json::object result = workers.result(all.own).as_object();
  json::array designs;
  bool all_ran = !interrupted();
  for (std::size_t job = 0; job < all.designs.size(); ++job) {
    const json::value& figures = workers.result(job);
    json::object design{{"name", all.designs[job].name}};
    if (!all.designs[job].settings) {
      design["error"] = all.designs[job].refusal;
    } else if (has(figures, "error")) {
      design["error"] = figures.at("error");
      all_ran = all_ran && figures.at("bad_input") == true;
    } else {
      design.insert(figures.as_object().begin(), figures.as_object().end());
    }
    designs.emplace_back(std::move(design));
  }
  result["designs"] = std::move(designs);
  print(invocation.listing(), result);
  if (interrupted()) {
    print_warning("interrupted; the counts are those so far");
  }
  invocation.save(result);
  return all_ran ? exit_success : exit_failure;
}

std::vector<Row> design_rows(const json::value& result, Row heading,
                             const std::function<Row(const json::value&)>& cells) {
  heading.insert(heading.begin(), "");
  std::vector<Row> rows{heading};
  for (const json::value& design : result.at("designs").as_array()) {
    Row& row =
        rows.emplace_back(has(design, "error") ? Row{text(design, "/error")} : cells(design));
    row.insert(row.begin(), text(design, "/name"));
  }
  return rows;
}

std::string verdict_on(const json::value& design, const std::string& kind) {
  const json::value* trials = trials_of(design, kind);
  if (trials == nullptr || number(*trials, "/trials") == 0) {
    return "-";
  }
  const double all = number(*trials, "/trials");
  if (const double missed = number(*trials, "/undetected"); missed > 0) {
    return missed == all ? "MISSED" : grouped(missed) + " MISSED";
  }
  const double harmless = number(*trials, "/harmless");
  if (harmless == 0) {
    return "caught";
  }
  return harmless == all ? "harmless" : grouped(all - harmless) + " caught";
}

Row attack_kinds(const json::value& result) {
  Row kinds;
  for (const probes::Attack& attack : probes::Attack::all()) {
    if (std::ranges::any_of(result.at("designs").as_array(), [&](const json::value& design) {
          return trials_of(design, attack.name()) != nullptr;
        })) {
      kinds.push_back(attack.name());
    }
  }
  return kinds;
}

}  // namespace memgrove::cli
