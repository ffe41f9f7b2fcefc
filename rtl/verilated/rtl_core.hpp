#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "base/random.hpp"
#include "protection/hardware/core_catalogue.hpp"
#include "rtl/verilated/mask_generator.hpp"
#include "rtl/verilated/sharing.hpp"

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
  // Throws InputError if the ports are not those of this kind. `seed` is for all the masks.
  RtlCore(Model& model, protection::CoreKind kind, std::uint64_t seed = 0,
          Randomness randomness = Randomness::fresh);

  // The core alone, without its generators.
  Model& model() const { return model_; }
  std::size_t shares() const { return shares_; }
  std::size_t random_bits() const { return model_.width("random_i"); }

  const protection::CoreData* result() const override;
  protection::Shares result_shares() const override { return data_out_; }
  bool ready(bool taking) override;
  void tick(const protection::CoreInput* offered, bool taking) override;

 private:
  void drive(const protection::CoreInput& input);

  Model& model_;
  protection::CoreKind kind_;
  std::size_t shares_;
  std::size_t key_bytes_;
  std::size_t data_bytes_;
  Randomness randomness_;
  Random random_;
  // Null unless random_i needs fresh bits.
  std::unique_ptr<MaskGenerator> generator_;

  std::uint8_t* in_valid_;
  const std::uint8_t* in_ready_;
  const std::uint8_t* out_valid_;
  std::uint8_t* out_ready_;
  std::uint8_t* decrypt_;
  Bytes key_;
  Bytes tweak_;
  Bytes data_in_;
  Bytes random_in_;
  ConstBytes data_out_;

  std::int64_t pending_ = 0;
  std::uint64_t resets_seen_ = 0;
  mutable protection::CoreData result_{};
};

// Adds a core's block to a domain, with a driver and the generators that it needs.
std::unique_ptr<RtlCore> make_core(ClockDomain& domain, const protection::CoreDefinition& core,
                                   const std::string& instance, std::uint64_t seed,
                                   Randomness randomness = Randomness::fresh);

}  // namespace memgrove::rtl
