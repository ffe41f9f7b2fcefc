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

ModeFactory make_ascon_128;
// It has no key or nonce. Its tag is the first half of the digest.
ModeFactory make_sha_256;

ModeFactory make_sundae;
ModeFactory make_lbbb;

// What `memgrove vectors` and co-simulation know of a mode.
struct ModeDefinition {
  std::string_view name;
  ModeFactory* make;
  // What a test vector has besides a key: a nonce, an address, an optional count of blocks, or for
  // a ChainedMode associated data, beside the nonce or in its place.
  enum class Takes { nonce, address, position, nonce_and_data, nonce_or_data } takes;
  bool encrypts;
  std::size_t block_bytes;
  std::size_t tag_bytes;
  // An RTL block of the mode's name, and one with "-ti" added that keeps its state in shares.
  bool has_unit = false;
  bool has_threshold_unit = false;
  // A vector that opens brings its stored tag. A scheme says the same to its tree, since it may use
  // a mode that has no definition.
  bool tag_is_iv = false;

  bool is_chained() const {
    return takes == Takes::nonce_and_data || takes == Takes::nonce_or_data;
  }
  // A ChainedMode only authenticates a node.
  bool encrypts_for(Unit unit) const { return encrypts && (!is_chained() || unit != Unit::node); }
};

std::span<const ModeDefinition> mode_catalogue();
// For a mode outside this library, before main. Throws InputError if the name is taken.
void add_mode(const ModeDefinition& definition);
// Null if there is none.
const ModeDefinition* find_mode(std::string_view name);

}  // namespace memgrove::protection
