#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"

class VerilatedFstC;

namespace memgrove::rtl {

// What Verilator's runtime throws. Model turns it into an InputError that names the block.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Port {
  std::string_view name;
  std::size_t bits;
  // Little-endian, and padded to 1, 2, 4, 8 or a multiple of 4 bytes. The padding must stay zero.
  Bytes storage;
};

// A Verilated block of any type. A ClockDomain makes it, and drives its clk_i and rst_ni.
class Model {
 public:
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  const std::string& block() const { return block_; }
  const std::vector<Port>& ports() const { return ports_; }
  // The storage of a top-level port and its width in bits. Empty and 0 if there is no such port.
  Bytes port(std::string_view name) const;
  std::size_t width(std::string_view name) const;

  // Settles the outputs after a change of inputs.
  void evaluate();

  // Leaves the model out of the next clock cycle, which must be one that would change nothing.
  void skip_cycle() { skips_ = true; }
  // How often it has been reset, so that a driver can tell when its jobs are gone.
  std::uint64_t resets() const { return resets_; }

 protected:
  explicit Model(std::string_view block) : block_(block) {}

  // Throws InputError unless they include a clock and a reset.
  void set_ports(std::vector<Port> ports);

 private:
  friend class ClockDomain;
  friend class WaveformFile;

  virtual void run() = 0;
  virtual void trace(VerilatedFstC& file) = 0;

  void set_clock(bool high);
  void reset();

  std::string block_;
  std::string instance_;
  std::vector<Port> ports_;
  std::uint8_t* clock_ = nullptr;
  std::uint8_t* reset_ = nullptr;
  std::uint64_t resets_ = 0;
  bool skips_ = false;
};

}  // namespace memgrove::rtl
