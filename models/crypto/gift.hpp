#pragma once

#include <array>
#include <cstdint>

#include "base/units.hpp"

namespace memgrove::crypto {

// GIFT-128, encryption only, in the bit-sliced byte order of SUNDAE-GIFT. The vectors of the GIFT
// paper are in another order.
class Gift {
 public:
  using Value = __uint128_t;
  static constexpr std::size_t key_bytes = 16;

  explicit Gift(ConstBytes key);

  Value encrypt(Value block) const;

 private:
  // The block's four words, first to last.
  using Slices = std::array<std::uint32_t, 4>;

  // With the round's constant.
  std::array<Slices, 40> round_keys_{};
};

}  // namespace memgrove::crypto
