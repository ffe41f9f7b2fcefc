#include <map>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "sweep/damage.hpp"
#include "sweep/files.hpp"
#include "sweep/plan.hpp"
#include "sweep/points.hpp"
#include "sweep/runner.hpp"
#include "sweep/slurm.hpp"
#include "terminal/fields.hpp"
#include "terminal/progress.hpp"

namespace memgrove::cli {
namespace {

namespace json = boost::json;
using sweep::Folder;
using sweep::Point;
using Strings = std::vector<std::string>;

constexpr unsigned usual_slurm_throttle = 100;

// Points by the reason for which they have no result.
class Reasons {
 public:
  void add(const std::string& reason, const std::string& design) {
    ++reasons_.try_emplace(reason, 0, design).first->second.first;
    ++count_;
  }
  std::size_t count() const { return count_; }

  void print(std::FILE* to, const char* verdict) const {
    constexpr std::size_t most_lines = 20;
    std::size_t lines = 0;
    for (const auto& [reason, points] : reasons_) {
      if (++lines > most_lines) {
        fmt::print(to, "  and for {} more reasons\n", reasons_.size() - most_lines);
        return;
      }
      fmt::print(to, "  {} {}, such as \"{}\": {}\n", points.first, verdict, points.second, reason);
    }
  }

 private:
  std::map<std::string, std::pair<std::size_t, std::string>> reasons_;
  std::size_t count_ = 0;
};

// Returns whether every point is valid.
bool print_plan(std::FILE* to, const json::object& manifest, std::size_t jobs, std::size_t to_do) {
  Reasons skipped;
  Reasons invalid;
  std::size_t baselines = 0;
  const json::array& points = manifest.at("points").as_array();
  for (const json::value& point : points) {
    baselines += point.at("baseline") == true ? 1 : 0;
    if (has(point, "skipped")) {
      skipped.add(text(point, "/skipped"), text(point, "/design"));
    } else if (has(point, "invalid")) {
      invalid.add(text(point, "/invalid"), text(point, "/design"));
    }
  }
  fmt::print(to, "{}: {} points ({} skipped, {} invalid), {} baselines, {} excluded\n",
             text(manifest.at("name"), ""), points.size() - baselines, skipped.count(),
             invalid.count(), baselines, text(manifest.at("excluded"), ""));
  skipped.print(to, "skipped");
  invalid.print(to, "invalid");
  if (manifest.at("jobs").as_array().empty()) {
    throw InputError("the study has no point that can run");
  }
  fmt::print(to, "{} jobs, {} to do\n", jobs, to_do);
  return invalid.count() == 0;
}

int collect(const Folder& folder, const json::object& manifest) {
  const std::vector<Point> points = sweep::refusing_damage(
      folder.path(), [&] { return sweep::points_of_sweep(folder, manifest); });
  sweep::write_atomically(folder.table_path(), sweep::table_of(points));
  Reasons failed;
  for (const Point& point : points) {
    if (point.status == Point::Status::failed) {
      failed.add(point.reason, point.design);
    }
  }
  const auto pending = std::ranges::count(points, Point::Status::pending, &Point::status);
  fmt::print(stderr, "Wrote {}: {} ok, {} failed, {} pending\n", folder.table_path().string(),
             std::ranges::count(points, Point::Status::ok, &Point::status), failed.count(),
             pending);
  failed.print(stderr, "failed");
  if (pending > 0) {
    fmt::print(stderr, "Run the same command again to do what is missing.\n");
  }
  return failed.count() == 0 && pending == 0 ? exit_success : exit_failure;
}

int run_share(const Invocation& invocation, const Folder& folder, const json::object& manifest,
              const Strings& jobs) {
  sweep::run_jobs(folder, jobs, invocation.at_once(),
                  sweep::parse_time_limit(text(manifest.at("time_limit"), ""), "time_limit"));
  // Of several shards, the last to end writes the table.
  const auto has_ended = [&](const std::string& job) {
    return exists(folder.job(job) / "result.json") || !folder.failure(job).empty();
  };
  if (invocation.shard.empty() ||
      std::ranges::all_of(sweep::Shard().jobs_of(manifest), has_ended)) {
    return collect(folder, manifest);
  }
  const std::size_t left = folder.missing(jobs).size();
  fmt::print(stderr, "This shard ran {} jobs, and {} failed. The last shard to end writes {}.\n",
             jobs.size(), left, folder.table_path().string());
  return left == 0 ? exit_success : exit_failure;
}

// Carries on with a plan as it was recorded, without reading the study again.
int run_recorded(const Invocation& invocation, const sweep::Shard& shard) {
  const Folder folder(invocation.output);
  std::error_code absent;
  if (!equivalent(folder.manifest_path(), invocation.file, absent) || invocation.dry_run ||
      invocation.slurm || !invocation.changes.empty() || !invocation.time_limit.empty()) {
    throw InputError("a sweep.json takes its own folder as --output, and --shard and --jobs");
  }
  const json::object manifest = folder.manifest();
  if (manifest.at("build").as_string() != sweep::build_digest()) {
    throw InputError("another build planned {}; sweep the study itself", invocation.file);
  }
  return run_share(invocation, folder, manifest, folder.missing(shard.jobs_of(manifest)));
}

}  // namespace

int sweep_command(const Invocation& invocation) {
  if (invocation.output.empty() && !invocation.dry_run) {
    throw InputError("sweep needs a folder for its results: -o DIR");
  }
  if (invocation.slurm && !invocation.shard.empty()) {
    throw InputError("give only one of --slurm and --shard");
  }
  const auto shard =
      invocation.shard.empty() ? sweep::Shard() : sweep::Shard::parse(invocation.shard);
  if (invocation.file.ends_with(".json")) {
    return sweep::refusing_damage(invocation.file, [&] { return run_recorded(invocation, shard); });
  }
  sweep::Study study = sweep::Study::read(invocation.file, invocation.changes);
  if (!invocation.time_limit.empty()) {
    study.time_limit = sweep::parse_time_limit(invocation.time_limit, "--time-limit");
  }
  for (const std::string& change : invocation.changes) {
    study.text += "\n# With --set " + change;
  }
  const sweep::Plan plan(study);
  const Strings own = shard.jobs_of(plan.manifest);
  if (!invocation.output.empty()) {
    sweep::refusing_damage(invocation.output,
                           [&] { Folder(invocation.output).check_free_for(study.name); });
    Folder(invocation.output).check_not_own("--json", invocation.json_path);
  }
  const Strings jobs = invocation.output.empty() ? own : Folder(invocation.output).missing(own);
  const bool is_valid = print_plan(invocation.dry_run ? invocation.listing() : stderr,
                                   plan.manifest, own.size(), jobs.size());
  if (invocation.dry_run) {
    invocation.save(plan.manifest);
    return is_valid ? exit_success : exit_failure;
  }

  const Folder folder(invocation.output);
  folder.claim(plan.manifest);
  invocation.save(plan.manifest);
  if (!jobs.empty() && std::filesystem::exists(invocation.output + "/report.html")) {
    print_warning("the report in this folder will be out of date; run memgrove report again");
  }
  for (const std::string& job : jobs) {
    folder.prepare(job, plan.configurations.at(job));
  }
  if (!invocation.slurm || jobs.empty()) {
    return run_share(invocation, folder, plan.manifest, jobs);
  }
  for (const std::string& array : sweep::submit_to_slurm(
           folder, plan.manifest, invocation.jobs > 0 ? invocation.jobs : usual_slurm_throttle)) {
    fmt::print(stderr, "Submitted job array {}\n", array);
  }
  fmt::print(stderr, "The last task to end writes {}.\n", folder.table_path().string());
  return is_valid ? exit_success : exit_failure;
}

}  // namespace memgrove::cli
