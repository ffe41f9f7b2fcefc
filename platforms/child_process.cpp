#include "platforms/child_process.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <system_error>

namespace memgrove::platforms {
namespace {

int start(const std::function<int()>& body) {
  // Or both processes would write what is buffered.
  std::fflush(nullptr);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
  if (child > 0) {
    return child;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    _exit(getppid() == parent ? body() : EXIT_FAILURE);
  } catch (...) {
    // Unwinding further would tidy away what belongs to the parent.
    std::terminate();
  }
}

}  // namespace

ChildProcess::ChildProcess(const std::function<int()>& body) : id_(start(body)) {}

ChildProcess::~ChildProcess() {
  send(SIGKILL);
  wait();
}

void ChildProcess::send(int signal) const {
  if (!status_) {
    kill(id_, signal);
  }
}

std::optional<int> ChildProcess::status() {
  reap(WNOHANG);
  return status_;
}

int ChildProcess::wait() {
  for (reap(0); !status_; reap(0)) {
    send(SIGTERM);
  }
  return *status_;
}

void ChildProcess::reap(int options) {
  if (status_) {
    return;
  }
  // If SIGCHLD is ignored, the kernel keeps no status, and this one stands.
  int raw = 0;
  const pid_t ended = waitpid(id_, &raw, options);
  if (ended > 0 || (ended < 0 && errno != EINTR)) {
    status_ = WIFSIGNALED(raw) ? -WTERMSIG(raw) : WEXITSTATUS(raw);
  }
}

std::shared_ptr<void> shared_pages(std::size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot share memory with a process");
  }
  return {pages, [bytes](void* mapped) { munmap(mapped, bytes); }};
}

}  // namespace memgrove::platforms
