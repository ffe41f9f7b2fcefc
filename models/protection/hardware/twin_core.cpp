#include "protection/hardware/twin_core.hpp"

#include "crypto/aes.hpp"
#include "crypto/aes_tables.hpp"
#include "crypto/ascon.hpp"
#include "crypto/meas.hpp"
#include "crypto/mixers.hpp"
#include "crypto/prince.hpp"
#include "protection/hardware/wide.hpp"

namespace memgrove::protection {
namespace {

CoreData permute(const CoreInput& input) {
  crypto::AsconState state = to_ascon_state(input.data);
  crypto::ascon_permute(state, static_cast<unsigned>(input.tweak));
  return to_core_data(state);
}

// How many jobs the core holds when its output is stalled.
std::size_t capacity(const CoreDefinition& core) {
  const CoreTiming longest = core.longest_timing();
  return divide_up(longest.latency, longest.interval);
}

}  // namespace

CoreKey aes_core_key(Wide key) {
  return {key, to_wide(crypto::Aes(to_block(key)).encryption_keys().back())};
}

CoreData core_function(CoreKind kind, const CoreInput& input) {
  const Wide key = input.key[0];
  const crypto::Block block = to_block(input.data[0]);
  const std::uint64_t word = low(input.data[0]);
  switch (kind) {
    case CoreKind::aes_encrypt:
      return {to_wide(crypto::Aes(to_block(key)).encrypt(block))};
    case CoreKind::aes_decrypt:
      return {to_wide(crypto::Aes(to_block(key)).decrypt(block))};
    case CoreKind::aes4:
      return {to_wide(crypto::aes4(
          {to_block(key), to_block(input.key[1]), to_block(input.key[2]), to_block(input.key[3])},
          block))};
    case CoreKind::prince: {
      const crypto::Prince prince;
      const crypto::Prince::Key halves{high(key), low(key)};
      return {input.decrypt ? prince.decrypt(halves, word) : prince.encrypt(halves, word)};
    }
    case CoreKind::qarma: {
      const crypto::Qarma qarma(crypto::Meas::qarma_variant);
      const crypto::Qarma::Key halves{high(key), low(key)};
      return {input.decrypt ? qarma.decrypt(halves, input.tweak, word)
                            : qarma.encrypt(halves, input.tweak, word)};
    }
    case CoreKind::ascon:
      return permute(input);
    case CoreKind::aes_sbox:
      return {crypto::aes::sbox.at(word)};
    default:
      return {crypto::multiply_words(low(key), word)};
  }
}

TwinCore::TwinCore(CoreDefinition definition)
    : definition_(std::move(definition)), pending_(capacity(definition_)) {}

const CoreData* TwinCore::result() const {
  return !pending_.empty() && pending_.front().due <= now_ ? &pending_.front().result : nullptr;
}

bool TwinCore::ready(bool taking) {
  return now_ >= next_input_ && (!pending_.full() || (taking && result() != nullptr));
}

void TwinCore::tick(const CoreInput* offered, bool taking) {
  const bool accepts = offered != nullptr && ready(taking);
  if (taking && result() != nullptr) {
    pending_.pop_front();
  }
  if (accepts) {
    const CoreTiming timing = definition_.timing_for(*offered);
    pending_.push_back({now_ + timing.latency, core_function(definition_.kind, *offered)});
    next_input_ = now_ + timing.interval;
  }
  ++now_;
}

}  // namespace memgrove::protection
