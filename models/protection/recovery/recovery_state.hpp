#pragma once

#include <optional>
#include <vector>

#include "protection/recovery/redo_log.hpp"
#include "protection/recovery/shadow_table.hpp"

namespace memgrove::protection {

// What a nonce tree keeps in non-volatile registers. It changes only in the instant at which a
// record enters the log.
struct RecoveryState {
  explicit RecoveryState(const Design& design) : log(design), roots(design.layout.roots()) {
    if (design.settings.recovery == Recovery::anubis) {
      shadow.emplace(design);
    }
  }

  RedoLog log;
  // Crystalor's hash of the leaf counters, XORed with the initial image's so that untouched ones
  // cancel; or Anubis's hash of the nodes in its table.
  crypto::Block tag{};
  // SCUE's sum of the leaf counters under each root, or Anubis's roots.
  std::vector<std::uint64_t> roots;
  std::optional<ShadowTable> shadow;
};

// A job for the recovery unit. Nodes are numbered as the hash runs through them.
inline CipherJob hash_job(Operation operation, std::uint64_t node, Bytes before, Bytes after,
                          Time at) {
  return {.unit = Unit::recovery,
          .operation = operation,
          .address = node * (after.size() / crypto::block_bytes),
          .stored = before,
          .plain = after,
          .nonce_at = at};
}

}  // namespace memgrove::protection
