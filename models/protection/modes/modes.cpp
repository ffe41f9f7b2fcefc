#include "protection/modes/modes.hpp"

namespace memgrove::protection {

std::span<const ModeDefinition> mode_catalogue() {
  using enum ModeDefinition::Takes;
  static constexpr auto modes = std::to_array<ModeDefinition>({
      {"flat-ocb-f", make_flat_ocb_f, nonce, true, 16, 16},
      {"flat-ocb-m", make_flat_ocb_m, nonce, true, 16, 16},
      {"meas-v1-ae", make_meas_v1_ae, address, true, 8, 16},
      {"meas-v1-enc", make_meas_v1_enc, address, true, 8, 0},
      {"meas-v2-ae", make_meas_v2_ae, address, true, 8, 16},
      {"meas-v2-enc", make_meas_v2_enc, address, true, 8, 0},
      {"pxor-hash", make_pxor_hash, position, false, 16, 16},
      {"pxor-mac", make_pxor_mac, nonce, false, 16, 16},
      {"sit-ae", make_sit_ae, nonce, true, 16, 8},
      {"sit-incremental-mac", make_incremental_sit_mac, nonce, false, 8, 8},
      {"sit-mac", make_sit_mac, nonce, false, 8, 8},
  });
  return modes;
}

const ModeDefinition* find_mode(std::string_view name) {
  const auto modes = mode_catalogue();
  const auto found = std::ranges::find(modes, name, &ModeDefinition::name);
  return found == modes.end() ? nullptr : &*found;
}

}  // namespace memgrove::protection
