#pragma once

#include <csignal>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "platforms/child_process.hpp"

namespace memgrove::sweep {

using Words = std::vector<std::string>;

// A program with no input, whose output and errors come through one pipe. It does not outlive this
// object, nor this process.
class Process {
 public:
  static constexpr int not_started = 127;

  // Throws std::system_error.
  explicit Process(Words words, const std::filesystem::path& directory = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  int pipe() const { return pipe_; }
  // Waits for some output. There is none once the child has ended.
  std::optional<std::string> read() const;
  // Waits for its end, and returns its exit status, or minus the signal that ended it.
  int wait() { return child_->wait(); }
  void kill() const { child_->send(SIGKILL); }

 private:
  int pipe_ = -1;
  std::optional<platforms::ChildProcess> child_;
};

struct Finished {
  int status = 0;
  std::string output;
};

Finished run_to_end(const Words& words, const std::filesystem::path& directory = {});

// A file in memory that children can open by its path, and that a full disk does not affect.
class MemoryFile {
 public:
  MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace memgrove::sweep
