#include "sweep/process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <system_error>

namespace memgrove::sweep {
namespace {

void require(bool worked) {
  if (!worked) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
}

}  // namespace

Process::Process(Words words, const std::filesystem::path& directory) {
  std::vector<char*> arguments;
  for (std::string& word : words) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);
  std::array<int, 2> ends{};
  require(pipe2(ends.data(), O_CLOEXEC) == 0);
  pipe_ = ends[0];
  child_.emplace([&] {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    if (directory.empty() || chdir(directory.c_str()) == 0) {
      execvp(arguments.front(), arguments.data());
    }
    std::perror(arguments.front());
    return not_started;
  });
  close(ends[1]);
}

Process::~Process() {
  close(pipe_);
}

std::optional<std::string> Process::read() const {
  std::array<char, 16384> buffer{};
  const ssize_t count = TEMP_FAILURE_RETRY(::read(pipe_, buffer.data(), buffer.size()));
  return count > 0 ? std::optional(std::string(buffer.data(), count)) : std::nullopt;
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
