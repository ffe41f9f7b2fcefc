#pragma once

#include <array>
#include <cstdint>

#include "base/units.hpp"

namespace memgrove::crypto {

// PRESENT-80 (Bogdanov et al., CHES 2007), encryption only. The key is big-endian.
class Present {
 public:
  using Value = std::uint64_t;
  static constexpr std::size_t key_bytes = 10;

  explicit Present(ConstBytes key);

  Value encrypt(Value block) const;

 private:
  static constexpr unsigned rounds = 31;

  std::array<Value, rounds + 1> round_keys_{};
};

}  // namespace memgrove::crypto
