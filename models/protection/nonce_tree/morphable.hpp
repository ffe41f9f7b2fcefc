// Morphable counters (Saileshwar et al., MICRO 2018): 128 counters in 448 bits, in one of two
// formats. docs/counters.md says which details are unconfirmed.
//
// Bits      Compressed                              Rebasing
// 0         0                                       1
// 1-63      6 unused, and a major of 57             two bases of 7, and a major of 49
// 64-447    a map of 128, and the non-zero minors   128 minors of 3
// Value     major + minor                           (major ‖ base of its half) + minor
//
// A node is read before it has verified, so these take any bits.
#pragma once

#include "base/units.hpp"

namespace memgrove::protection::morphable {

inline constexpr std::uint64_t arity = 128;
inline constexpr unsigned rebasing_minor_bits = 3;

std::uint64_t value(ConstBytes node, std::uint64_t child);

// How many counters an increment would change: the child's, its half's, or all.
std::uint64_t changed_by_increment(ConstBytes node, std::uint64_t child);

// Returns false, and changes nothing, if a counter might then outgrow `counter_bits`.
[[nodiscard]] bool increment(Bytes node, std::uint64_t child, unsigned counter_bits);

}  // namespace memgrove::protection::morphable
