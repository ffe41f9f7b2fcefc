#include "sweep/slurm.hpp"

#include <fmt/ranges.h>

#include <cstdlib>

#include "sweep/command_line.hpp"
#include "sweep/files.hpp"

namespace memgrove::sweep {
namespace {

namespace fs = std::filesystem;

// Slurm holds 10,000 jobs unless it is told otherwise, so beyond this a task runs several of ours.
constexpr std::size_t most_tasks = 4000;

std::string ask_slurm(const Words& words) {
  Finished finished = run_to_end(words);
  if (finished.status != 0) {
    throw std::runtime_error(fmt::format("{} failed: {}", shell_line(words), finished.output));
  }
  return std::move(finished.output);
}

// An array's indices stay below MaxArraySize, and it has at most max_array_tasks of them.
std::size_t longest_array() {
  const std::string configuration = ask_slurm({"scontrol", "show", "config"});
  const auto setting = [&](std::string_view name) -> std::size_t {
    const std::size_t value = configuration.find('=', configuration.find(name));
    return value == std::string::npos ? most_tasks
                                      : std::strtoul(&configuration[value + 1], nullptr, 10);
  };
  const std::size_t longest = std::min(setting("MaxArraySize"), setting("max_array_tasks"));
  if (longest == 0) {
    throw std::runtime_error("this Slurm allows no job arrays; use --shard");
  }
  return longest;
}

// It holds no text of the study's, and paths only in quotes.
std::string script_for(const Folder& folder, std::size_t tasks) {
  return fmt::format(
      "#!/bin/sh\n"
      "# One task of a sweep. The argument is the shard of the array's first task.\n"
      "shard=$(($1 + SLURM_ARRAY_TASK_ID))\n"
      "{} || exit\n"
      "exec {} --shard \"$shard/{}\" >\"slurm/$shard.log\" 2>&1\n",
      shell_line({"cd", folder.path()}),
      shell_line({fs::read_symlink("/proc/self/exe"), "sweep", folder.manifest_path().filename(),
                  "--output", ".", "--jobs", "1"}),
      tasks);
}

}  // namespace

std::vector<std::string> submit_to_slurm(const Folder& folder, const boost::json::object& manifest,
                                         unsigned at_once) {
  const std::size_t tasks = std::min(manifest.at("jobs").as_array().size(), most_tasks);
  const fs::path script = folder.path() / "slurm/task.sh";
  fs::create_directories(script.parent_path());
  write_atomically(script, script_for(folder, tasks));

  const std::size_t chunk = longest_array();
  std::vector<std::string> arrays;
  for (std::size_t first = 1; first <= tasks; first += chunk) {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < chunk && first + index <= tasks; ++index) {
      if (!folder.missing(Shard{first + index, tasks}.jobs_of(manifest)).empty()) {
        indices.push_back(index);
      }
    }
    if (indices.empty()) {
      continue;
    }
    Words words{"sbatch", "--parsable", "--job-name=memgrove", "--output=/dev/null",
                fmt::format("--array={}%{}", fmt::join(indices, ","), at_once)};
    // One array after another, so that the throttle holds for them all.
    if (!arrays.empty()) {
      words.push_back("--dependency=afterany:" + arrays.back());
    }
    words.insert(words.end(), {script, std::to_string(first)});
    // Its last line is the number, and perhaps ";cluster".
    std::string answer = ask_slurm(words);
    answer.erase(0, answer.rfind('\n') + 1);
    arrays.push_back(answer.substr(0, answer.find(';')));
  }
  return arrays;
}

}  // namespace memgrove::sweep
