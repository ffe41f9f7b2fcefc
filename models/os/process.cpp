#include "os/process.hpp"

#include <set>

#include "base/errors.hpp"
#include "os/descriptor_calls.hpp"
#include "os/identity_calls.hpp"
#include "os/image.hpp"
#include "os/memory_calls.hpp"
#include "os/path_calls.hpp"
#include "os/signal_calls.hpp"
#include "os/time_calls.hpp"

namespace memgrove::os {
namespace {

// A program that tries thousands of paths must not bury its own output.
constexpr std::size_t most_warnings = 100;

// The guest learns only the file's name, so that its run is the same wherever the file lies.
std::vector<std::string> command_line(const Program& program) {
  std::vector<std::string> words{program.path.filename()};
  words.insert(words.end(), program.arguments.begin(), program.arguments.end());
  return words;
}

}  // namespace

void ProcessSettings::declare(Parameters& parameters) {
  parameters.declare("os.page_placement", placement, {"linear", "random"},
                     "Where a page goes at its first touch: the next physical page, or any.");
  parameters.declare("os.stack", stack, Range::size(64 * kib, tib).multiples_of(page_bytes),
                     "Limit of the program's stack. Only its touched pages take memory.");
  parameters.declare("os.memory", memory, Range::size(mib, pib).multiples_of(page_bytes),
                     "Limit of the pages that a program touches, which all take host memory.");
}

struct Process::Kernel {
  Kernel(const Program& program, const ProcessSettings& settings, std::uint64_t memory_bytes,
         std::uint64_t seed, Host& outside, Warn on_warning)
      : host(outside),
        warn(std::move(on_warning)),
        entropy(seed, Stream::guest_entropy),
        image(read_executable(program.path), command_line(program), settings.stack, entropy),
        space(FramePool(memory_bytes, settings.placement, seed, settings.memory)),
        files(host, entropy, warn),
        memory(space, image.free_space(), files, warn),
        paths(files, program.path.filename()),
        identity(memory_bytes, settings.stack, entropy) {}

  std::uint64_t serve(const SystemCall& call) {
    if (call.number == CallNumber::exit || call.number == CallNumber::exit_group) {
      const int code = call.int_at(0) & 0xff;
      host.call({.operation = Operation::exit, .amount = code});
      exit_code = code;
      return 0;
    }
    Served result;
    const auto served = [&result](Served answer) { return (result = answer).has_value(); };
    if (served(serve_descriptor_call(call, files)) || served(memory.serve(call)) ||
        served(time.serve(call)) || served(paths.serve(call)) || served(signals.serve(call)) ||
        served(identity.serve(call))) {
      return *result;
    }
    warn(fmt::format("system call {} ({}) is not supported; it returns ENOSYS",
                     static_cast<std::uint64_t>(call.number), name_of(call.number)));
    throw CallFailure(ENOSYS);
  }

  Host& host;
  Warn warn;
  Random entropy;
  Image image;
  AddressSpace space;
  FileTable files;
  MemoryCalls memory;
  PathCalls paths;
  IdentityCalls identity;
  TimeCalls time;
  SignalCalls signals;
  std::set<std::string> warnings;
  std::optional<int> exit_code;
};

Process::Process(const Program& program, const ProcessSettings& settings,
                 std::uint64_t memory_bytes, std::uint64_t seed, Host& host) {
  const auto warn_once = [this](const std::string& message) {
    auto& given = kernel_->warnings;
    if (warn && given.size() <= most_warnings && given.insert(message).second) {
      warn(given.size() <= most_warnings ? message : "further warnings are not shown");
    }
  };
  kernel_ = std::make_unique<Kernel>(program, settings, memory_bytes, seed, host, warn_once);
  if (const std::uint64_t needed = kernel_->image.size(); needed > memory_bytes) {
    throw InputError(
        "program {} needs {} bytes for its segments and initial stack, and protected memory is {} "
        "bytes; raise protection.size",
        program.path.string(), needed, memory_bytes);
  }
}

Process::~Process() = default;

Process::Start Process::load(Machine& machine) {
  kernel_->image.load(kernel_->space, machine);
  return {kernel_->image.entry(), kernel_->image.stack_pointer()};
}

std::optional<Address> Process::translate(Address virtual_address, Access access,
                                          Machine& machine) {
  return kernel_->space.translate(virtual_address, access, machine);
}

std::uint64_t Process::system_call(std::uint64_t number,
                                   const std::array<std::uint64_t, 6>& arguments,
                                   Machine& machine) {
  try {
    return kernel_->serve({CallNumber{number}, arguments, machine, {kernel_->space, machine}});
  } catch (const CallFailure& failure) {
    return -static_cast<std::uint64_t>(failure.error);
  }
}

std::optional<int> Process::exit_code() const {
  return kernel_->exit_code;
}

std::uint64_t Process::pages_touched() const {
  return kernel_->space.frames_used();
}

}  // namespace memgrove::os
