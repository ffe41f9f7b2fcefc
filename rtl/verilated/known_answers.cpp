#include "rtl/verilated/known_answers.hpp"

#include "protection/hardware/wide.hpp"

namespace memgrove::rtl {
namespace {

using protection::CoreData;
using protection::CoreKind;
using protection::join;
using protection::to_core_data;
using protection::Wide;
using Answers = std::vector<KnownAnswer>;

constexpr Wide counting_key = join(0x0001020304050607, 0x08090a0b0c0d0e0f);
constexpr Wide counting_block = join(0x0011223344556677, 0x8899aabbccddeeff);

// FIPS 197 (2001), appendices B and C.1.
Answers aes() {
  return {
      {{{join(0x2b7e151628aed2a6, 0xabf7158809cf4f3c),
         join(0xd014f9a8c9ee2589, 0xe13f0cc8b6630ca6)},
        {join(0x3243f6a8885a308d, 0x313198a2e0370734)}},
       {join(0x3925841d02dc09fb, 0xdc118597196a0b32)}},
      {{{counting_key, join(0x13111d7fe3944a17, 0xf307a78b4d2b30c5)}, {counting_block}},
       {join(0x69c4e0d86a7b0430, 0xd8cdb78070b4c55a)}},
  };
}

// Appendix C.1's first four round keys, and its state after the fourth MixColumns.
Answers aes4() {
  return {{{{counting_key, join(0xd6aa74fdd2af72fa, 0xdaa678f1d6ab76fe),
             join(0xb692cf0b643dbdf1, 0xbe9bc5006830b3fe),
             join(0xb6ff744ed2c2c9bf, 0x6c590cbf0469bf41)},
            {counting_block}},
           {join(0x6385b79ffc538df9, 0x97be478e7547d691)}}};
}

// FIPS 197, figure 7 and the example before it.
Answers aes_sbox() {
  return {{{{}, {0x00}}, {0x63}}, {{{}, {0x53}}, {0xed}}, {{{}, {0xff}}, {0x16}}};
}

// Borghoff et al., ePrint 2012/529.
Answers prince() {
  return {
      {{{0}, {0}}, {0x818665aa0d02dfda}},
      {{{join(0xffffffffffffffff, 0)}, {0}}, {0x9fb51935fc3df524}},
      {{{0xfedcba9876543210}, {0x0123456789abcdef}}, {0xae25ad3ca8fa9ccf}},
  };
}

// Avanzi, ePrint 2016/444, for sigma1 and r = 6.
Answers qarma() {
  return {
      {{{join(0x84be85ce9804e94b, 0xec2802d4e0a488e9)}, {0xfb623599da6e8127}, 0x477d469dec0b8762},
       {0xa512dd1e4e3ec582}}};
}

// The values that Rhys Weatherley's lightweight-crypto library tests p^12 and p^8 against.
Answers ascon() {
  const CoreData counting =
      to_core_data({0x0001020304050607, 0x08090a0b0c0d0e0f, 0x1011121314151617, 0x18191a1b1c1d1e1f,
                    0x2021222324252627});
  return {
      {{{}, counting, 12},
       to_core_data({0x060587e2d489dd43, 0x1cc2b17b0e3c1764, 0x957342531844a674, 0x96b17175b4cb6863,
                     0x29b512d627d906e5})},
      {{{}, counting, 8},
       to_core_data({0x830d260d335f3bed, 0xda0bba917bcfcad7, 0xdd0d88e7dcb5ecd0, 0x892a02151f95946e,
                     0x3a69cb3cf982f6f7})},
  };
}

// From the polynomial: x^64 = x^4 + x^3 + x + 1, so x^126 = x^63 + x^62 + x^6 + x^4 + x^3 + x.
Answers multiplier() {
  constexpr Wide top = Wide{1} << 63;
  return {{{{top}, {2}}, {0x1b}}, {{{top}, {top}}, {0xc00000000000005a}}};
}

Answers reversed(Answers answers) {
  for (auto& [input, output] : answers) {
    std::swap(input.data, output);
    input.decrypt = true;
  }
  return answers;
}

Answers both_ways(Answers answers) {
  answers.append_range(reversed(answers));
  return answers;
}

}  // namespace

Answers known_answers(CoreKind kind) {
  switch (kind) {
    case CoreKind::aes_encrypt:
      return aes();
    case CoreKind::aes_decrypt:
      return reversed(aes());
    case CoreKind::aes4:
      return aes4();
    case CoreKind::prince:
      return both_ways(prince());
    case CoreKind::qarma:
      return both_ways(qarma());
    case CoreKind::ascon:
      return ascon();
    case CoreKind::aes_sbox:
      return aes_sbox();
    default:
      return multiplier();
  }
}

}  // namespace memgrove::rtl
