// GF(2^64) modulo x^64 + x^4 + x^3 + x + 1, and GF(2^128) modulo x^128 + x^7 + x^2 + x + 1.
// A carry-less product is two numbers: its low word, then its high word.
#pragma once

#include "crypto/kernels/common.hpp"

namespace memgrove::crypto::kernels {

// a[0]·b[0] + a[1]·b[1], not yet reduced, so that a long sum needs one reduction.
template <typename Isa>
Vector sum_of_products(Vector a, Vector b) {
  const Vector first = Isa::template carryless_multiply<0>(a, b);
  return first ^ Isa::template carryless_multiply<1>(a, b);
}

// Reduces two products in GF(2^64) at once.
template <typename Isa>
Vector reduce(Vector first, Vector next) {
  const Vector low{first[0], next[0]};
  const Vector high{first[1], next[1]};
  // A product has at most 127 bits, so high·x does not overflow.
  const Vector folded = high ^ (high >> 61) ^ (high >> 60);
  return low ^ folded ^ (folded << 1) ^ (folded << 3) ^ (folded << 4);
}

template <typename Isa>
[[gnu::flatten]] std::uint64_t multiply_words(std::uint64_t a, std::uint64_t b) {
  const Vector product = Isa::template carryless_multiply<0>(Vector{a, 0}, Vector{b, 0});
  return reduce<Isa>(product, product)[0];
}

// A block times a polynomial of 64 bits, in GF(2^128).
template <typename Isa>
Vector multiply_block(Vector block, std::uint64_t factor) {
  const Vector words = Isa::swap_big_endian(block);
  const Vector factors{factor, factor};
  const Vector upper = Isa::template carryless_multiply<0>(words, factors);
  const Vector lower = Isa::template carryless_multiply<1>(words, factors) ^
                       Isa::template carryless_multiply<1>(upper, Vector{0, 0x87});
  return Isa::swap_big_endian(Vector{lower[1] ^ upper[0], lower[0]});
}

}  // namespace memgrove::crypto::kernels
