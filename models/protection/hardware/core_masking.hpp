// Which masked cores exist, and what they ask of the generator of masks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "protection/hardware/core.hpp"

namespace memgrove::protection {

enum class CoreMasking { none, dom1, dom2, dom3, ti };

struct MaskingDescription {
  std::string_view name;
  std::size_t shares;
  // Fresh bits for each bit of a product.
  std::size_t masks;
  Cycle sbox_stages;
  // The architectures of its AES cores. The first is the automatic choice.
  std::vector<std::string_view> architectures;
};

const MaskingDescription& describe(CoreMasking masking);
// In the order of the enumeration.
std::vector<std::string> masking_names();

// Whether a masking replaces the cores of this kind.
constexpr bool is_maskable(CoreKind kind) {
  return kind == CoreKind::aes_encrypt || kind == CoreKind::aes_decrypt ||
         kind == CoreKind::ascon || kind == CoreKind::aes_sbox;
}

// The RTL block that feeds a core's random_i, and its bits a cycle.
inline constexpr std::string_view generator_block = "trivium";
inline constexpr std::size_t generator_bits = 64;

}  // namespace memgrove::protection
