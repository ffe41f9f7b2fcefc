#pragma once

#include "protection/modes/mode.hpp"

namespace memgrove::protection {

ModeFactory make_xts;

ModeFactory make_sit_ae;
ModeFactory make_sit_mac;
ModeFactory make_incremental_sit_mac;

ModeFactory make_flat_ocb_f;
ModeFactory make_flat_ocb_m;
ModeFactory make_pxor_mac;

// It has no nonce, and `address` is the number of blocks before the message. With an `old_tag` of
// zero, `update` gives what the change from `stored` to `plain` adds to the hash.
ModeFactory make_pxor_hash;

ModeFactory make_meas_v1_ae;
ModeFactory make_meas_v1_enc;
ModeFactory make_meas_v2_ae;
ModeFactory make_meas_v2_enc;

struct ModeDefinition {
  std::string_view name;
  ModeFactory* make;
  // What a test vector has besides a key: a nonce, an address, or an optional count of blocks.
  enum class Takes { nonce, address, position } takes;
  bool encrypts;
  std::size_t block_bytes;
  std::size_t tag_bytes;
};

std::span<const ModeDefinition> mode_catalogue();
// Null if there is none.
const ModeDefinition* find_mode(std::string_view name);

}  // namespace memgrove::protection
