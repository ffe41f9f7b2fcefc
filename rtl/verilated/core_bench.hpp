#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "protection/hardware/core_catalogue.hpp"
#include "rtl/verilated/clock_domain.hpp"
#include "rtl/verilated/rtl_core.hpp"

namespace memgrove::rtl {

// A core that keeps its driver waiting for this many cycles is taken to be stuck.
inline constexpr protection::Cycle core_patience = 100'000;

// A valid input for this kind of core, with noise on the ports that it should ignore.
protection::CoreInput random_input(protection::CoreKind kind, Random& random);

// One RTL core alone in its clock domain. Its functions throw InputError if the core is stuck.
class CoreBench {
 public:
  static constexpr Time period = nanosecond;

  CoreBench(std::string_view block, protection::CoreKind kind, std::uint64_t seed = 0,
            const std::optional<Waveform>& waveform = {});

  Model& model() { return model_; }
  RtlCore& core() { return core_; }
  protection::Cycle now() const { return now_; }

  void clock() { domain_.clock(period * now_++, period); }
  void reset() { domain_.reset(); }

  // Offers an input until it is taken, and discards results meanwhile. Gives the cycle that took
  // it.
  protection::Cycle put(const protection::CoreInput& input);
  // Waits for the next result and takes it.
  protection::CoreData take();

  // Throws the error for a core that has not answered, or else has not become ready.
  [[noreturn]] void give_up(bool answer) const;

 private:
  ClockDomain domain_;
  Model& model_;
  RtlCore core_;
  protection::Cycle now_ = 0;
};

// The latency and interval of a block, as counted on its RTL.
protection::CoreDefinition measure_core(std::string_view block, protection::CoreKind kind);

}  // namespace memgrove::rtl
