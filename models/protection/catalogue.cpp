#include "protection/catalogue.hpp"

#include <algorithm>
#include <vector>

#include "base/errors.hpp"
#include "protection/modes/modes.hpp"

namespace memgrove::protection {
namespace {

std::vector<SchemeDefinition>& all_schemes() {
  static std::vector<SchemeDefinition> schemes{
      {.name = "none", .summary = "Unprotected memory", .tagged = false},
      {.name = "xts",
       .summary = "XTS-AES: confidentiality only",
       .leaf_mode = make_xts,
       .tagged = false},
      {.name = "ae",
       .summary = "Flat-OCB-m under the address alone: tags, but no tree",
       .leaf_mode = make_flat_ocb_m},
      {.name = "sit",
       .summary = "SGX-style nonce tree: counter mode and an inner-product MAC",
       .tree = Tree::nonce,
       .leaf_mode = make_sit_ae,
       .node_mode = make_sit_mac,
       .widest_tag_bits = 64,
       .counters = Counters::plain},
      {.name = "sit-incremental",
       .summary = "SIT that hashes only the changed counters when it updates a node",
       .tree = Tree::nonce,
       .leaf_mode = make_sit_ae,
       .node_mode = make_incremental_sit_mac,
       .widest_tag_bits = 64,
       .counters = Counters::plain},
      {.name = "elm1",
       .summary = "Nonce tree with Flat-OCB-f and PXOR-MAC",
       .tree = Tree::nonce,
       .leaf_mode = make_flat_ocb_f,
       .node_mode = make_pxor_mac,
       .counters = Counters::plain},
      {.name = "elm2",
       .summary = "Nonce tree with Flat-OCB-m and PXOR-MAC",
       .tree = Tree::nonce,
       .leaf_mode = make_flat_ocb_m,
       .node_mode = make_pxor_mac,
       .counters = Counters::plain},
      {.name = "crystalor",
       .summary = "ELM2 with split counters, atomic persistence and a recovery tag",
       .tree = Tree::nonce,
       .leaf_mode = make_flat_ocb_m,
       .node_mode = make_pxor_mac,
       .counters = Counters::split,
       .recovery = Recovery::crystalor},
      {.name = "meas-v1",
       .summary = "Key tree with PRINCE under keys from an Ascon sponge",
       .tree = Tree::key,
       .leaf_mode = make_meas_v1_ae,
       .node_mode = make_meas_v1_enc,
       .tag_bits = 128},
      {.name = "meas-v2",
       .summary = "Key tree with QARMA, which opens one key of a node directly",
       .tree = Tree::key,
       .leaf_mode = make_meas_v2_ae,
       .node_mode = make_meas_v2_enc,
       .tag_bits = 128},
      {.name = "sundae",
       .summary = "Nonce tree with SUNDAE on one AES core: two passes, and no state of its own",
       .tree = Tree::nonce,
       .leaf_mode = make_sundae,
       .node_mode = make_sundae,
       .tag_bits = 128,
       .counters = Counters::plain,
       .tag_is_iv = true,
       .one_unit = true},
      {.name = "lbbb",
       .summary =
           "Nonce tree with AES-LBBB on one AES core: one pass, and a new key for each block",
       .tree = Tree::nonce,
       .leaf_mode = make_lbbb,
       .node_mode = make_lbbb,
       .tag_bits = 128,
       .counters = Counters::plain,
       .one_unit = true},
      {.name = "tec",
       .summary = "TEC tree: Ascon-128 seals every leaf and node under a counter in its parent",
       .tree = Tree::tec,
       .leaf_mode = make_ascon_128,
       .node_mode = make_ascon_128,
       .counters = Counters::plain},
      {.name = "merkle",
       .summary = "Merkle tree of truncated SHA-256 over plaintext: no confidentiality",
       .tree = Tree::merkle,
       .leaf_mode = make_sha_256,
       .node_mode = make_sha_256,
       .tagged = false},
      {.name = "bonsai",
       .summary = "Bonsai Merkle tree: SIT's leaves, and a hash tree over their counters",
       .tree = Tree::bonsai,
       .leaf_mode = make_sit_ae,
       .node_mode = make_sha_256,
       .widest_tag_bits = 64,
       .counters = Counters::split},
  };
  return schemes;
}

}  // namespace

std::span<const SchemeDefinition> scheme_catalogue() {
  return all_schemes();
}

void add_scheme(const SchemeDefinition& definition) {
  if (std::ranges::contains(all_schemes(), definition.name, &SchemeDefinition::name)) {
    throw InputError("there is already a scheme {}", definition.name);
  }
  if (definition.tree != Tree::none &&
      (definition.leaf_mode == nullptr || definition.node_mode == nullptr)) {
    throw InputError("the scheme {} has a tree, and so needs a leaf_mode and a node_mode",
                     definition.name);
  }
  if (definition.tag_is_iv && definition.tree != Tree::nonce) {
    throw InputError("the scheme {} decrypts with its tag, which only a nonce tree hands over",
                     definition.name);
  }
  all_schemes().push_back(definition);
}

const SchemeDefinition& find_scheme(std::string_view name) {
  const auto schemes = scheme_catalogue();
  const auto found = std::ranges::find(schemes, name, &SchemeDefinition::name);
  if (found == schemes.end()) {
    throw InputError("protection.scheme: there is no scheme \"{}\"", name);
  }
  return *found;
}

}  // namespace memgrove::protection
