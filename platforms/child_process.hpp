#pragma once

#include <functional>
#include <memory>
#include <optional>

namespace memgrove::platforms {

// A fork of this process, which outlives neither this object nor this process. Its status is what
// it exited with, or minus the signal that ended it.
class ChildProcess {
 public:
  // The child exits with what `body` returns, and runs no destructor. Throws std::system_error.
  explicit ChildProcess(const std::function<int()>& body);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  void send(int signal) const;
  // Empty while it runs.
  std::optional<int> status();
  // Returns its status. A signal that this process catches meanwhile reaches it as SIGTERM.
  int wait();

 private:
  void reap(int options);

  int id_;
  std::optional<int> status_;
};

// Zeroed memory that later children share with this process. Throws std::system_error.
std::shared_ptr<void> shared_pages(std::size_t bytes);

}  // namespace memgrove::platforms
