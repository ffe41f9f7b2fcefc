#pragma once

#include <chrono>
#include <string>

namespace memgrove::cli {

// From now on Ctrl-C and SIGTERM only set a flag, so that a run can end with its results so far.
// A second Ctrl-C ends the process.
void catch_interrupts();
bool interrupted();

void print_warning(const std::string& message);

// A line of status on standard error, if that is a terminal. It is wiped at the end.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { wipe(); }

  // Whether it is time for `show`.
  bool due() const;
  void show(const std::string& status);
  void wipe();

 private:
  bool on_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace memgrove::cli
