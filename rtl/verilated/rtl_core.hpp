#pragma once

#include <cstddef>
#include <cstdint>

#include "base/random.hpp"
#include "protection/hardware/core.hpp"
#include "rtl/verilated/model.hpp"

namespace memgrove::rtl {

// The value of decrypt_i. For AES it follows the kind, so that one module may serve as both.
constexpr bool decrypts(protection::CoreKind kind, const protection::CoreInput& input) {
  return kind == protection::CoreKind::aes_decrypt ||
         (input.decrypt && kind != protection::CoreKind::aes_encrypt);
}

// Drives a Verilated core through the ports that docs/cores.md describes. `tick` only sets the
// inputs: the cycle ends with ClockDomain::clock. An idle core sits that cycle out.
class RtlCore final : public protection::Core {
 public:
  // Throws InputError if the ports are not those of this kind. `seed` is for splitting into shares.
  RtlCore(Model& model, protection::CoreKind kind, std::uint64_t seed = 0);

  std::size_t shares() const { return shares_; }

  const protection::CoreData* result() const override;
  bool ready(bool taking) override;
  void tick(const protection::CoreInput* offered, bool taking) override;

 private:
  void drive(const protection::CoreInput& input);
  void split(const void* value, std::size_t bytes, Bytes port);

  Model& model_;
  protection::CoreKind kind_;
  std::size_t shares_;
  std::size_t key_bytes_;
  std::size_t data_bytes_;
  Random random_;

  std::uint8_t* in_valid_;
  const std::uint8_t* in_ready_;
  const std::uint8_t* out_valid_;
  std::uint8_t* out_ready_;
  std::uint8_t* decrypt_;
  Bytes key_;
  Bytes tweak_;
  Bytes data_in_;
  ConstBytes data_out_;

  std::int64_t pending_ = 0;
  std::uint64_t resets_seen_ = 0;
  mutable protection::CoreData result_{};
};

}  // namespace memgrove::rtl
