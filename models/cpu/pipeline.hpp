#pragma once

#include <array>
#include <string>

#include "cpu/port.hpp"

namespace memgrove::cpu {

// The registers of an instruction. A front end numbers its own below 256, and never writes 0.
struct Operands {
  using Register = std::uint16_t;
  static constexpr Register nowhere = 256;

  std::array<Register, 4> sources{};
  std::array<Register, 2> destinations{nowhere, nowhere};
};

// Gives instructions their time and takes their accesses to memory, whether they come from a
// program or a trace. Addresses are physical. Any call may wait, and may throw AccessError.
class Pipeline {
 public:
  virtual ~Pipeline() = default;

  virtual Port& instruction_port() = 0;
  // Where a program finds its data.
  virtual Port& data_port() = 0;

  // An instruction is `begin`, its accesses in order, and `retire`. `origin` names it in an error.
  virtual void begin(const Operands& operands, std::uint64_t origin) = 0;
  virtual void load(Address address, Bytes data) = 0;
  virtual void store(Address address, ConstBytes data) = 0;
  // A cbo, which is posted.
  virtual void write_back(Maintenance operation, Address address) = 0;
  virtual void retire() = 0;
  // Instructions with no registers and no accesses, at a cost that does not grow with their number.
  virtual void retire_bubbles(std::uint64_t count) = 0;

  // The kernel's copies. What is read has come through the caches when the call returns.
  virtual void kernel_read(Address address, Bytes data) = 0;
  virtual void kernel_write(Address address, ConstBytes data) = 0;

  // Waits for every earlier instruction and store.
  virtual void drain() = 0;
  // The same, and until memory has acknowledged every cbo.
  virtual void fence() = 0;
  // Makes fetch see every earlier store.
  virtual void synchronise_instructions() = 0;
  virtual void sleep_until(Time instant) = 0;

  // Lets SystemC catch up if that is due, and tells whether it was.
  virtual bool keep_step() = 0;
  // How many more instructions may retire before keep_step() has to be called.
  virtual std::uint64_t allowance() const = 0;

  virtual std::uint64_t retired() const = 0;
  // When the next instruction could start.
  virtual Time now() const = 0;
  virtual std::uint64_t cycles() const = 0;
  virtual std::string waiting_for() const { return {}; }
};

}  // namespace memgrove::cpu
