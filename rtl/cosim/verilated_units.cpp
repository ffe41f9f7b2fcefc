#include "rtl/cosim/verilated_units.hpp"

#include "rtl/cosim/rtl_sequencer.hpp"
#include "rtl/verilated/clock_domain.hpp"
#include "rtl/verilated/rtl_core.hpp"

namespace memgrove::rtl {

protection::UnitParts VerilatedUnits::build(const protection::UnitDesign& design,
                                            const std::string& instance) {
  std::optional<Waveform> waveform;
  if (waveform_ && !instance.empty()) {
    waveform = waveform_;
    waveform->path.replace_extension(instance + waveform_->path.extension().string());
    waveform_files_[waveform->path] = true;
    waveform->failed = [this](const std::filesystem::path& file) { waveform_files_[file] = false; };
  }
  const auto domain = std::make_shared<ClockDomain>(waveform);
  protection::UnitParts parts(design);
  parts.clock = [domain](Time now, Time period) { domain->clock(now, period); };

  const protection::Mode& mode = design.mode;
  if (const Transactor* transactor = find_transactor(mode.name);
      transactor != nullptr && design.sequencer_in_rtl) {
    parts.sequencer = std::make_unique<RtlSequencer>(domain->add(design.block, "unit"), mode,
                                                     *transactor, seed_, randomness);
  }
  constexpr std::array role_names{"cipher", "inverse", "helper"};
  for (std::size_t role = 0; role < protection::roles; ++role) {
    if (design.core_in_rtl[role]) {
      parts.cores[role] =
          make_core(*domain, *design.cores[role], role_names[role], seed_++, randomness);
    }
  }
  if (!instance.empty()) {
    watch(*domain, instance, parts);
  }
  return parts;
}

}  // namespace memgrove::rtl
