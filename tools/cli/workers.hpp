#pragma once

#include <atomic>
#include <boost/json/value.hpp>
#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <vector>

namespace memgrove::cli {

unsigned usable_cores();

// Runs simulations in child processes, because SystemC elaborates once in a process.
class Workers {
 public:
  using Progress = std::atomic<std::uint64_t>;
  using Work = std::function<boost::json::value(Progress&)>;

  // For jobs numbered below `jobs`.
  explicit Workers(std::size_t jobs);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  // Ends the children that are left, and removes `scratch()`.
  ~Workers();

  const std::filesystem::path& scratch() const { return scratch_; }

  void start(std::size_t job, const Work& work);
  std::size_t running() const { return children_.size(); }
  // Waits a moment at most, and collects any child that has ended.
  void poll();

  std::uint64_t progress(std::size_t job) const { return progress_[job]; }
  // What the work returned, or an object with `error` and `bad_input`. Null until it has ended.
  const boost::json::value& result(std::size_t job) const { return results_[job]; }

 private:
  std::filesystem::path result_path(std::size_t job) const {
    return scratch_ / std::to_string(job);
  }

  std::filesystem::path scratch_;
  std::span<Progress> progress_;  // Shared with the children.
  std::vector<boost::json::value> results_;
  std::map<int, std::size_t> children_;
};

}  // namespace memgrove::cli
