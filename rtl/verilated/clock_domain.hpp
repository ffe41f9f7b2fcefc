#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rtl/verilated/model.hpp"
#include "rtl/verilated/waveform.hpp"

class VerilatedContext;

namespace memgrove::rtl {

class WaveformFile;

// The Verilated models that share a clock. Its waveform file is complete once it is destroyed.
class ClockDomain {
 public:
  explicit ClockDomain(const std::optional<Waveform>& waveform = {});
  ~ClockDomain();

  // A new instance of a block, just out of reset. All are added before the first cycle.
  Model& add(std::string_view block, const std::string& instance);

  // Ends the cycle that began at `now`: the inputs settle, then the clock rises. Cycles may leave
  // gaps in time. A waveform omits any that starts before the previous one has ended.
  void clock(Time now, Time period);

  // Gives every model one cycle of reset, which takes no time.
  void reset();

  // The storage of every flip-flop of a model, and their number. Bits that pad it stay zero.
  struct FlipFlops {
    std::vector<ConstBytes> storage{};
    std::size_t bits = 0;
  };
  FlipFlops flip_flops(const Model& model) const;
  // The storage of those of all models.
  std::vector<ConstBytes> flip_flops() const;

 private:
  void set_clocks(bool high);

  std::unique_ptr<VerilatedContext> context_;
  std::vector<std::unique_ptr<Model>> models_;
  std::unique_ptr<WaveformFile> waveform_;
};

}  // namespace memgrove::rtl
