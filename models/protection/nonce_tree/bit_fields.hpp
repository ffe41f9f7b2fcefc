// Fields of up to 64 bits, packed from the least significant bit of the first byte.
#pragma once

#include <boost/endian/conversion.hpp>

#include "base/units.hpp"

namespace memgrove::protection {

constexpr std::uint64_t ones(unsigned width) {
  return width == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << width) - 1;
}

inline std::uint64_t get_bits_bytewise(ConstBytes bytes, std::uint64_t at, unsigned width) {
  __uint128_t wide = 0;
  for (std::uint64_t byte = divide_up(at + width, 8); byte-- > at / 8;) {
    wide = wide << 8 | bytes[byte];
  }
  return static_cast<std::uint64_t>(wide >> (at % 8)) & ones(width);
}

inline std::uint64_t get_bits(ConstBytes bytes, std::uint64_t at, unsigned width) {
  if (at % 8 + width <= 64 && at / 8 + sizeof(std::uint64_t) <= bytes.size()) [[likely]] {
    return (boost::endian::load_little_u64(&bytes[at / 8]) >> (at % 8)) & ones(width);
  }
  return width == 0 ? 0 : get_bits_bytewise(bytes, at, width);
}

// `value` must fit.
inline void set_bits(Bytes bytes, std::uint64_t at, unsigned width, std::uint64_t value) {
  __uint128_t flips = static_cast<__uint128_t>(get_bits(bytes, at, width) ^ value) << (at % 8);
  for (std::uint64_t byte = at / 8; flips != 0; ++byte, flips >>= 8) {
    bytes[byte] ^= static_cast<std::uint8_t>(flips);
  }
}

}  // namespace memgrove::protection
