#include "sweep/runner.hpp"

#include <poll.h>

#include <chrono>
#include <cstring>
#include <fstream>
#include <list>
#include <map>

#include "base/errors.hpp"
#include "base/quantity.hpp"
#include "sweep/command_line.hpp"
#include "sweep/files.hpp"
#include "terminal/fields.hpp"
#include "terminal/progress.hpp"

namespace memgrove::sweep {
namespace {

namespace json = boost::json;
using cli::text;
using Clock = std::chrono::steady_clock;

constexpr std::size_t longest_log = mib;
constexpr std::size_t longest_message = 2000;

std::string command_of(const std::string& job) {
  return job.substr(0, job.find('-'));
}

// A job while it runs. Its output and result pass through this process, so a full disk stops the
// sweep and cannot change what the simulated program does.
class Attempt {
 public:
  Attempt(const Folder& folder, std::string job)
      : folder_(folder),
        job_(std::move(job)),
        configuration_(configuration()),
        log_(folder.job(job_) / "log.txt", std::ios::binary),
        process_(words(), working_directory(configuration_)) {}

  const std::string& job() const { return job_; }
  int pipe() const { return process_.pipe(); }
  double seconds() const { return std::chrono::duration<double>(Clock::now() - began_).count(); }

  void stop_after(Time limit) {
    if (seconds() * second > static_cast<double>(limit)) {
      overran_ = limit;
      process_.kill();
    }
  }

  // Returns false once the process has ended.
  bool take_output() {
    const std::optional<std::string> more = process_.read();
    if (!more) {
      return false;
    }
    if (logged_ < longest_log) {
      logged_ += more->size();
      log_ << *more << (logged_ < longest_log ? "" : "\n[The rest is left out.]\n") << std::flush;
    }
    if (!log_) {
      throw std::system_error(errno, std::generic_category(),
                              "cannot write " + (folder_.job(job_) / "log.txt").string());
    }
    tail_ += *more;
    tail_.erase(0, tail_.size() - std::min(tail_.size(), longest_message));
    return true;
  }

  void record() {
    const std::string reason = failure(process_.wait());
    if (reason.empty()) {
      folder_.record_result(job_, read_file(result_.path()));
    } else if (!cli::interrupted()) {
      folder_.record_failure(job_, reason);
    }
  }

 private:
  json::value configuration() const {
    json::value read = read_json(folder_.job(job_) / "config.json");
    if (read.is_null()) {
      throw InputError("{} has no config.json; sweep the study itself", folder_.job(job_).string());
    }
    return read;
  }

  Words words() const {
    // This names the running executable even after a new build has replaced it.
    Words words{"/proc/self/exe", command_of(job_), folder_.job(job_) / "config.json", "--json",
                result_.path()};
    if (command_of(job_) == "leak") {
      words.emplace_back("--jobs=1");
    }
    add_source(configuration_, words);
    return words;
  }

  std::string changed_input() const try {
    for (const json::value& input : configuration_.at("inputs").as_array()) {
      if (stamp_of(text(input, "/path")) != text(input, "/stamp")) {
        return text(input, "/path") + " changed during the sweep";
      }
    }
    return {};
  } catch (const InputError& error) {
    return error.what();
  }

  std::string failure(int status) const {
    if (status == 0) {
      return changed_input();
    }
    if (overran_) {
      return "it passed the time limit of " + format_quantity(*overran_, Dimension::duration);
    }
    if (status < 0) {
      return fmt::format("its process died: {}", strsignal(-status));
    }
    if (const json::value result = read_json(result_.path()); cli::has(result, "ending")) {
      return cli::ending_of(result);
    }
    constexpr std::string_view prefix = "memgrove: ";
    const std::size_t message = tail_.rfind(prefix);
    return message == std::string::npos ? fmt::format("it ended with status {}", status)
                                        : tail_.substr(message + prefix.size());
  }

  const Folder& folder_;
  std::string job_;
  json::value configuration_;
  std::ofstream log_;
  MemoryFile result_;
  Process process_;
  Clock::time_point began_ = Clock::now();
  std::optional<Time> overran_;
  std::size_t logged_ = 0;
  std::string tail_;
};

// Expects the jobs of a command to take as long as those that have ended.
class Forecast {
 public:
  explicit Forecast(const std::vector<std::string>& jobs) : all_(jobs.size()) {
    for (const std::string& job : jobs) {
      ++commands_[command_of(job)].left;
    }
  }

  void note(const Attempt& ended) {
    Tally& tally = commands_[command_of(ended.job())];
    tally = {tally.left - 1, tally.done + 1, tally.seconds + ended.seconds()};
    ++done_;
  }

  std::string line(unsigned at_once) const {
    std::string count = fmt::format("{} of {} jobs done", done_, all_);
    double left = 0;
    for (const auto& [command, tally] : commands_) {
      if (tally.done == 0) {
        return count;
      }
      left += tally.seconds / tally.done * tally.left / at_once;
    }
    const auto seconds = static_cast<std::uint64_t>(left);
    return fmt::format("{}; about {}:{:02}:{:02} left", count, seconds / 3600, seconds / 60 % 60,
                       seconds % 60);
  }

 private:
  struct Tally {
    unsigned left = 0;
    unsigned done = 0;
    double seconds = 0;
  };

  std::map<std::string, Tally> commands_;
  std::size_t all_;
  std::size_t done_ = 0;
};

}  // namespace

void run_jobs(const Folder& folder, const std::vector<std::string>& jobs, unsigned at_once,
              Time time_limit) {
  constexpr int patience_ms = 50;
  cli::catch_interrupts();
  cli::StatusLine status;
  Forecast forecast(jobs);
  std::list<Attempt> running;
  for (auto next = jobs.begin(); (next != jobs.end() || !running.empty()) && !cli::interrupted();) {
    while (next != jobs.end() && running.size() < at_once) {
      running.emplace_back(folder, *next++);
    }
    std::vector<pollfd> pipes;
    for (Attempt& attempt : running) {
      attempt.stop_after(time_limit);
      pipes.push_back({attempt.pipe(), POLLIN, 0});
    }
    poll(pipes.data(), pipes.size(), patience_ms);
    auto pipe = pipes.begin();
    running.remove_if([&](Attempt& attempt) {
      const bool ended = (pipe++)->revents != 0 && !attempt.take_output();
      if (ended) {
        attempt.record();
        forecast.note(attempt);
      }
      return ended;
    });
    if (status.due()) {
      status.show(forecast.line(at_once));
    }
  }
}

}  // namespace memgrove::sweep
