#include "cli/workers.hpp"

#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/json.hpp>
#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>
#include <thread>

#include "base/errors.hpp"
#include "terminal/progress.hpp"

namespace memgrove::cli {
namespace {

namespace json = boost::json;

void require(bool worked, const char* what) {
  if (!worked) {
    throw std::system_error(errno, std::generic_category(), what);
  }
}

json::value error_result(const std::string& message, bool bad_input = false) {
  return {{"error", message}, {"bad_input", bad_input}};
}

json::value attempt(const Workers::Work& work, Workers::Progress& progress) {
  try {
    return work(progress);
  } catch (const InputError& error) {
    return error_result(error.what(), true);
  } catch (const std::exception& error) {
    return error_result(error.what());
  }
}

}  // namespace

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Workers::Workers(std::size_t jobs) : results_(jobs) {
  void* shared = mmap(nullptr, jobs * sizeof(Progress), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require(shared != MAP_FAILED, "cannot share memory with workers");
  progress_ = {static_cast<Progress*>(shared), jobs};
  std::string folder = std::filesystem::temp_directory_path() / "memgrove-XXXXXX";
  require(mkdtemp(folder.data()) != nullptr, "cannot make a temporary directory");
  scratch_ = folder;
}

Workers::~Workers() {
  for (const auto& [child, job] : children_) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
  }
  munmap(progress_.data(), progress_.size_bytes());
  std::error_code ignored;
  std::filesystem::remove_all(scratch_, ignored);
}

void Workers::start(std::size_t job, const Work& work) {
  std::fflush(nullptr);
  const pid_t child = fork();
  require(child >= 0, "cannot start a worker");
  if (child > 0) {
    children_[child] = job;
    return;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::ofstream file(result_path(job));
  file << attempt(work, progress_[job]) << std::flush;
  _exit(file ? 0 : 1);
}

void Workers::poll() {
  int status = 0;
  const auto ended = children_.find(waitpid(-1, &status, WNOHANG));
  if (ended == children_.end()) {
    for (const auto& [child, job] : children_) {
      kill(child, interrupted() ? SIGTERM : 0);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return;
  }
  const std::size_t job = ended->second;
  children_.erase(ended);
  if (WIFSIGNALED(status)) {
    results_[job] = error_result(fmt::format("its process died: {}", strsignal(WTERMSIG(status))));
  } else if (WEXITSTATUS(status) != 0) {
    results_[job] = error_result(fmt::format("cannot write to {}", scratch_.string()));
  } else {
    std::ifstream file(result_path(job));
    results_[job] = json::parse(file, {}, {.allow_invalid_utf8 = true});
  }
}

}  // namespace memgrove::cli
