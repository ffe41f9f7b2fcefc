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
      {.name = "flat-ocb-f",
       .make = make_flat_ocb_f,
       .takes = nonce,
       .encrypts = true,
       .block_bytes = 16,
       .tag_bytes = 16,
       .has_unit = true},
      {.name = "flat-ocb-m",
       .make = make_flat_ocb_m,
       .takes = nonce,
       .encrypts = true,
       .block_bytes = 16,
       .tag_bytes = 16,
       .has_unit = true},
      {.name = "meas-v1-ae",
       .make = make_meas_v1_ae,
       .takes = address,
       .encrypts = true,
       .block_bytes = 8,
       .tag_bytes = 16,
       .has_unit = true},
      {.name = "meas-v1-enc",
       .make = make_meas_v1_enc,
       .takes = address,
       .encrypts = true,
       .block_bytes = 8,
       .tag_bytes = 0,
       .has_unit = true},
      {.name = "meas-v2-ae",
       .make = make_meas_v2_ae,
       .takes = address,
       .encrypts = true,
       .block_bytes = 8,
       .tag_bytes = 16,
       .has_unit = true},
      {.name = "meas-v2-enc",
       .make = make_meas_v2_enc,
       .takes = address,
       .encrypts = true,
       .block_bytes = 8,
       .tag_bytes = 0,
       .has_unit = true},
      {.name = "pxor-hash",
       .make = make_pxor_hash,
       .takes = position,
       .encrypts = false,
       .block_bytes = 16,
       .tag_bytes = 16,
       .has_unit = true},
      {.name = "pxor-mac",
       .make = make_pxor_mac,
       .takes = nonce,
       .encrypts = false,
       .block_bytes = 16,
       .tag_bytes = 16,
       .has_unit = true},
      {.name = "sit-ae",
       .make = make_sit_ae,
       .takes = nonce,
       .encrypts = true,
       .block_bytes = 16,
       .tag_bytes = 8,
       .has_unit = true},
      {.name = "sit-incremental-mac",
       .make = make_incremental_sit_mac,
       .takes = nonce,
       .encrypts = false,
       .block_bytes = 8,
       .tag_bytes = 8,
       .has_unit = true},
      {.name = "sit-mac",
       .make = make_sit_mac,
       .takes = nonce,
       .encrypts = false,
       .block_bytes = 8,
       .tag_bytes = 8,
       .has_unit = true},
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
