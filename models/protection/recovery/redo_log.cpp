#include "protection/recovery/redo_log.hpp"

#include "protection/nonce_tree/counter_format.hpp"

namespace memgrove::protection {

RedoLog::RedoLog(const Design& design)
    : record_time_(divide_up(record_bits(design), 8 * line_bytes) * *design.engine.log_line_time) {}

std::uint64_t RedoLog::record_bits(const Design& design) {
  constexpr std::uint64_t hash_bits = 8 * sizeof(crypto::Block);
  constexpr std::uint64_t address_bits = 64;
  constexpr std::uint64_t progress_bits = 16;  // With the busy flag.
  const ProtectionSettings& settings = design.settings;
  const std::uint64_t leaf_bits = 8 * settings.leaf + *settings.tag_bits;
  const std::uint64_t common = address_bits + progress_bits;
  if (settings.recovery != Recovery::anubis) {
    return common + leaf_bits + 2 * CounterFormat(settings).group_bits() +
           (settings.recovery == Recovery::scue ? settings.counter_bits : hash_bits);
  }
  const std::uint64_t node_bits = 8 * design.layout.level(0).node_bytes;
  return common + hash_bits +
         (settings.update == Update::eager
              ? leaf_bits + design.layout.depth() * node_bits + settings.counter_bits
              : std::max(leaf_bits, node_bits) + 8 * design.shadow_entry_bytes());
}

void RedoLog::begin_record() {
  busy = true;
  writes_.clear();
  bytes_.clear();
}

void RedoLog::add(Traffic kind, Address address, ConstBytes data) {
  writes_.push_back({kind, address, data.size()});
  bytes_.insert(bytes_.end(), data.begin(), data.end());
}

void RedoLog::send_again(Port& port, Time at, Completion& accepted) const {
  ConstBytes rest = bytes_;
  for (const Write& write : writes_) {
    port.write(write.kind, write.address, rest.first(write.length), at, accepted);
    rest = rest.subspan(write.length);
  }
}

}  // namespace memgrove::protection
