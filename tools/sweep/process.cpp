#include "sweep/process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <utility>

namespace memgrove::sweep {
namespace {

void require(bool worked) {
  if (!worked) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
}

std::string shell_word(const std::string& word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,/=:+";
  if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) {
    return word;
  }
  std::string quoted = "'";
  for (const char character : word) {
    quoted += character == '\'' ? "'\\''" : std::string(1, character);
  }
  return quoted + '\'';
}

}  // namespace

std::string shell_line(const Words& words) {
  std::string line;
  for (const std::string& word : words) {
    line += (line.empty() ? "" : " ") + shell_word(word);
  }
  return line;
}

Process::Process(Words words, const std::filesystem::path& directory) {
  std::vector<char*> arguments;
  for (std::string& word : words) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);
  std::array<int, 2> ends{};
  require(pipe2(ends.data(), O_CLOEXEC) == 0);
  const pid_t parent = getpid();
  id_ = fork();
  require(id_ >= 0);
  if (id_ > 0) {
    close(ends[1]);
    pipe_ = ends[0];
    return;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(ends[1], STDOUT_FILENO);
  dup2(ends[1], STDERR_FILENO);
  if (getppid() == parent && (directory.empty() || chdir(directory.c_str()) == 0)) {
    execvp(arguments.front(), arguments.data());
  }
  std::perror(arguments.front());
  _exit(not_started);
}

Process::~Process() {
  kill();
  wait();
  close(pipe_);
}

std::optional<std::string> Process::read() const {
  std::array<char, 16384> buffer{};
  const ssize_t count = TEMP_FAILURE_RETRY(::read(pipe_, buffer.data(), buffer.size()));
  return count > 0 ? std::optional(std::string(buffer.data(), count)) : std::nullopt;
}

int Process::wait() {
  int status = 0;
  if (const int id = std::exchange(id_, 0); id > 0) {
    TEMP_FAILURE_RETRY(waitpid(id, &status, 0));
  }
  return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

void Process::kill() const {
  if (id_ > 0) {
    ::kill(id_, SIGKILL);
  }
}

Finished run_to_end(const Words& words, const std::filesystem::path& directory) {
  Process process(words, directory);
  std::string output;
  while (const auto more = process.read()) {
    output += *more;
  }
  output.erase(output.find_last_not_of('\n') + 1);
  return {process.wait(), output};
}

MemoryFile::MemoryFile() : descriptor_(memfd_create("memgrove", 0)) {
  require(descriptor_ >= 0);
}

MemoryFile::~MemoryFile() {
  close(descriptor_);
}

}  // namespace memgrove::sweep
