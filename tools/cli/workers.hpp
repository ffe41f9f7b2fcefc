#pragma once

#include <atomic>
#include <boost/json/value.hpp>
#include <filesystem>
#include <functional>
#include <map>
#include <vector>

#include "platforms/child_process.hpp"
#include "sweep/files.hpp"

namespace memgrove::cli {

// Runs simulations in child processes, because SystemC elaborates once in a process.
class Workers {
 public:
  using Progress = std::atomic<std::uint64_t>;
  using Work = std::function<boost::json::value(Progress&)>;

  // For jobs numbered below `jobs`.
  explicit Workers(std::size_t jobs);

  const std::filesystem::path& scratch() const { return scratch_.path(); }

  void start(std::size_t job, const Work& work);
  std::size_t running() const { return children_.size(); }
  // Waits a moment at most, and collects any child that has ended.
  void poll();

  std::uint64_t progress(std::size_t job) const { return progress_.get()[job]; }
  // What the work returned, or an object with `error` and `bad_input`. Null until it has ended.
  const boost::json::value& result(std::size_t job) const { return results_[job]; }
  // Throws the job's error, if it has one. Bad input is an InputError.
  void rethrow(std::size_t job, std::string_view context = "") const;

 private:
  boost::json::value collect(std::size_t job, int status) const;
  std::filesystem::path result_path(std::size_t job) const {
    return scratch() / std::to_string(job);
  }

  sweep::TemporaryFolder scratch_;
  std::shared_ptr<Progress> progress_;  // One for each job, shared with the children.
  std::vector<boost::json::value> results_;
  std::map<std::size_t, platforms::ChildProcess> children_;  // By job.
};

}  // namespace memgrove::cli
