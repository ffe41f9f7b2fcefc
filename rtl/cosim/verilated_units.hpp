#pragma once

#include <map>
#include <optional>

#include "protection/hardware/datapath.hpp"
#include "rtl/verilated/rtl_core.hpp"
#include "rtl/verilated/waveform.hpp"

namespace memgrove::rtl {

// Builds the engine's units with the blocks that `engine.rtl` names Verilated. Give it to
// EngineSettings::rtl_provider.
class VerilatedUnits : public protection::RtlProvider {
 public:
  // Units keep their own time, so each has its own waveform file: wave.fst gives wave.ae0.fst.
  explicit VerilatedUnits(std::uint64_t seed = 0, std::optional<Waveform> waveform = {})
      : seed_(seed), waveform_(std::move(waveform)) {}

  protection::UnitParts build(const protection::UnitDesign& design,
                              const std::string& instance) override;

  // Each with whether it is whole, which is known once its unit is gone.
  const std::map<std::filesystem::path, bool>& waveform_files() const { return waveform_files_; }

 protected:
  // Hears of each unit of the engine once it is built.
  virtual void watch(const ClockDomain& /*domain*/, const std::string& /*instance*/,
                     protection::UnitParts& /*parts*/) {}

  Randomness randomness = Randomness::fresh;

 private:
  std::uint64_t seed_;
  std::optional<Waveform> waveform_;
  std::map<std::filesystem::path, bool> waveform_files_;
};

}  // namespace memgrove::rtl
