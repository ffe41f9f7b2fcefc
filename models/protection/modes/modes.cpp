#include "protection/modes/modes.hpp"

#include "base/errors.hpp"

namespace memgrove::protection {
namespace {

std::vector<ModeDefinition>& all_modes() {
  using enum ModeDefinition::Takes;
  static std::vector<ModeDefinition> modes{
      {.name = "aes-lbbb",
       .make = make_lbbb,
       .takes = nonce_and_data,
       .encrypts = true,
       .block_bytes = 1,
       .tag_bytes = 16,
       .has_unit = true,
       .has_threshold_unit = true},
      {"flat-ocb-f", make_flat_ocb_f, nonce, true, 16, 16, true},
      {"flat-ocb-m", make_flat_ocb_m, nonce, true, 16, 16, true},
      {"meas-v1-ae", make_meas_v1_ae, address, true, 8, 16, true},
      {"meas-v1-enc", make_meas_v1_enc, address, true, 8, 0, true},
      {"meas-v2-ae", make_meas_v2_ae, address, true, 8, 16, true},
      {"meas-v2-enc", make_meas_v2_enc, address, true, 8, 0, true},
      {"pxor-hash", make_pxor_hash, position, false, 16, 16, true},
      {"pxor-mac", make_pxor_mac, nonce, false, 16, 16, true},
      {"sit-ae", make_sit_ae, nonce, true, 16, 8, true},
      {"sit-incremental-mac", make_incremental_sit_mac, nonce, false, 8, 8, true},
      {"sit-mac", make_sit_mac, nonce, false, 8, 8, true},
      {.name = "sundae-aes",
       .make = make_sundae,
       .takes = nonce_or_data,
       .encrypts = true,
       .block_bytes = 1,
       .tag_bytes = 16,
       .has_unit = true,
       .has_threshold_unit = true,
       .tag_is_iv = true},
  };
  return modes;
}

}  // namespace

std::span<const ModeDefinition> mode_catalogue() {
  return all_modes();
}

void add_mode(const ModeDefinition& definition) {
  if (find_mode(definition.name) != nullptr) {
    throw InputError("there is already a mode {}", definition.name);
  }
  all_modes().push_back(definition);
}

const ModeDefinition* find_mode(std::string_view name) {
  const auto modes = mode_catalogue();
  const auto found = std::ranges::find(modes, name, &ModeDefinition::name);
  return found == modes.end() ? nullptr : &*found;
}

}  // namespace memgrove::protection
