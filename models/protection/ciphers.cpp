#include "protection/ciphers.hpp"

#include "protection/modes/modes.hpp"
#include "protection/nonce_tree/counter_format.hpp"

namespace memgrove::protection {

Ciphers::Ciphers(const Design& design) : keys_(design.seed) {
  const SchemeDefinition& scheme = design.definition;
  if (scheme.tree == Tree::none) {
    modes_[0] = scheme.protects() ? scheme.leaf_mode(keys_, design.settings.leaf) : nullptr;
    return;
  }
  const std::uint64_t node_bytes = scheme.tree == Tree::nonce
                                       ? CounterFormat(design.settings).message_bytes()
                                       : design.layout.level(0).node_bytes;
  modes_ = {scheme.leaf_mode(keys_, design.settings.leaf), scheme.node_mode(keys_, node_bytes),
            design.has_recovery_tag() ? make_pxor_hash(keys_, node_bytes) : nullptr};
}

}  // namespace memgrove::protection
