#include "terminal/progress.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <utility>

namespace memgrove::cli {
namespace {

volatile std::sig_atomic_t interrupt_seen = 0;

}  // namespace

void catch_interrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int) { interrupt_seen = 1; };
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
  action.sa_flags = 0;
  sigaction(SIGTERM, &action, nullptr);
}

bool interrupted() {
  return interrupt_seen != 0;
}

void print_warning(const std::string& message) {
  std::fputs(("memgrove: " + message + "\n").c_str(), stderr);
}

StatusLine::StatusLine() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

bool StatusLine::due() const {
  using namespace std::chrono_literals;
  return on_terminal_ && std::chrono::steady_clock::now() - last_ > 200ms;
}

void StatusLine::show(const std::string& status) {
  std::fputs(("\r" + status + "\x1b[K").c_str(), stderr);
  shown_ = true;
  last_ = std::chrono::steady_clock::now();
}

void StatusLine::wipe() {
  if (std::exchange(shown_, false)) {
    std::fputs("\r\x1b[K", stderr);
  }
}

}  // namespace memgrove::cli
