#pragma once

#include "crypto/kernels/aes.hpp"
#include "crypto/kernels/fields.hpp"

namespace memgrove::crypto::kernels {

// `index` counts from 0, and the masks from 1.
template <typename Isa>
Vector pxor_term(const Aes& key, const Masks& masks, const std::uint8_t* data, std::size_t index) {
  return aes<Isa>(key, load(data + index * block_bytes) ^ load(masks[index + 1]));
}

template <typename Isa>
Vector pxor_sum(const Aes& key, const Masks& masks, ConstBytes data) {
  Vector sum{};
  for (std::size_t index = 0; index < data.size() / block_bytes; ++index) {
    sum ^= pxor_term<Isa>(key, masks, data.data(), index);
  }
  return sum;
}

template <typename Isa>
[[gnu::flatten]] Block pxor_hash_term(const Aes& key, const Block& l, std::uint64_t index,
                                      const Block& data) {
  return to_block(aes<Isa>(key, Isa::load_fresh(data) ^ multiply_block<Isa>(load(l), index)));
}

template <typename Isa>
Vector pxor_mac_pad(const PxorMac::Key& key, const Block& nonce, std::size_t blocks) {
  return aes<Isa>(key.aes, Isa::load_fresh(nonce) ^ load(key.masks[blocks]) ^ load(key.l));
}

template <typename Isa>
[[gnu::flatten]] Block pxor_mac_tag(const PxorMac::Key& key, const Block& nonce,
                                    ConstBytes message) {
  const Vector pad = pxor_mac_pad<Isa>(key, nonce, message.size() / block_bytes);
  return to_block(pad ^ pxor_sum<Isa>(key.aes, key.masks, message));
}

template <typename Isa>
[[gnu::flatten]] Block pxor_mac_change(const PxorMac::Key& key, const Block& old_nonce,
                                       ConstBytes old_message, const Block& new_nonce,
                                       const std::uint8_t* new_message) {
  const std::size_t blocks = old_message.size() / block_bytes;
  Vector change =
      pxor_mac_pad<Isa>(key, old_nonce, blocks) ^ pxor_mac_pad<Isa>(key, new_nonce, blocks);
  // The host can predict how many blocks changed, but not which. So list them without a branch.
  std::array<std::uint16_t, max_message_bytes / block_bytes> changed;
  std::size_t count = 0;
  for (std::size_t index = 0; index < blocks; ++index) {
    const std::size_t at = index * block_bytes;
    changed[count] = static_cast<std::uint16_t>(index);
    count += Isa::is_zero(load(&old_message[at]) ^ load(new_message + at)) ? 0 : 1;
  }
  for (std::size_t i = 0; i < count; ++i) {
    change ^= pxor_term<Isa>(key.aes, key.masks, old_message.data(), changed[i]) ^
              pxor_term<Isa>(key.aes, key.masks, new_message, changed[i]);
  }
  return to_block(change);
}

template <typename Isa>
[[gnu::flatten]] TagPair pxor_mac_tags(const PxorMac::Key& key, const Block& old_nonce,
                                       ConstBytes old_message, const Block& new_nonce,
                                       const std::uint8_t* new_message) {
  const Block old_tag = pxor_mac_tag<Isa>(key, old_nonce, old_message);
  const Block change = pxor_mac_change<Isa>(key, old_nonce, old_message, new_nonce, new_message);
  return {old_tag, to_block(load(old_tag) ^ load(change))};
}

}  // namespace memgrove::crypto::kernels
