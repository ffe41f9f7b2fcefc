#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace memgrove::protection {

using Cycle = std::uint64_t;
// A block as a number, whose first byte is the most significant.
using Wide = __uint128_t;

enum class CoreKind { aes_encrypt, aes_decrypt, aes4, prince, qarma, ascon, multiplier, aes_sbox };
inline constexpr std::size_t core_kinds = 8;

// The values on a core's ports, unshared, with the least significant part first. docs/cores.md
// says what each kind of core finds in them.
using CoreKey = std::array<Wide, 4>;
using CoreData = std::array<Wide, 3>;

// A port's storage, with its shares side by side.
using Shares = std::span<const std::uint8_t>;

struct CoreInput {
  CoreKey key{};
  CoreData data{};
  std::uint64_t tweak = 0;
  bool decrypt = false;
  // The same key and data, if they come from a unit that keeps them in shares.
  Shares key_shares{};
  Shares data_shares{};
};

// A cipher core, one clock cycle at a time. Results leave in the order of their inputs.
class Core {
 public:
  virtual ~Core() = default;

  // The result that is on offer in this cycle, or null.
  virtual const CoreData* result() const = 0;
  // Its shares, unless the core is a twin.
  virtual Shares result_shares() const { return {}; }
  // Whether an input would be accepted in this cycle. `taking` is the output's ready signal.
  virtual bool ready(bool taking) = 0;
  // Ends the cycle. `offered` may be null, and is ignored unless the core is ready.
  virtual void tick(const CoreInput* offered, bool taking) = 0;
};

}  // namespace memgrove::protection
