#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/parameters.hpp"
#include "os/guest_fault.hpp"
#include "os/host.hpp"
#include "os/machine.hpp"
#include "os/paging.hpp"

namespace memgrove::os {

struct Program {
  std::filesystem::path path;
  std::vector<std::string> arguments{};  // Without argv[0].
};

struct ProcessSettings {
  Placement placement = Placement::linear;
  std::uint64_t stack = 8 * mib;
  std::uint64_t memory = 4 * gib;

  void declare(Parameters& parameters);
};

// One static RV64GC Linux program, and the kernel under it. The kernel runs no instructions, but
// the bytes that it moves go through the Machine. Physical memory is [0, memory_bytes) and starts
// as zeros.
class Process {
 public:
  struct Start {
    Address pc;
    Address stack_pointer;
  };

  // Reads the executable. Throws InputError if it cannot be run or does not fit.
  Process(const Program& program, const ProcessSettings& settings, std::uint64_t memory_bytes,
          std::uint64_t seed, Host& host);
  ~Process();

  // Writes the program and its arguments to memory. `machine` should be untimed.
  Start load(Machine& machine);

  // The physical address, or nothing for a wild access. A page is placed at its first touch, which
  // may write to `machine`. Throws GuestFault when memory runs out.
  std::optional<Address> translate(Address virtual_address, Access access, Machine& machine);

  // Takes a7 and a0 to a5, and returns a0. Throws GuestFault and Interrupted.
  std::uint64_t system_call(std::uint64_t number, const std::array<std::uint64_t, 6>& arguments,
                            Machine& machine);

  // Set once the program has asked to exit.
  std::optional<int> exit_code() const;

  // Physical pages used so far. A recycled page counts once.
  std::uint64_t pages_touched() const;

  // Hears once of each thing that the program asked for and did not get. May be empty.
  std::function<void(const std::string&)> warn;

 private:
  struct Kernel;
  std::unique_ptr<Kernel> kernel_;
};

}  // namespace memgrove::os
