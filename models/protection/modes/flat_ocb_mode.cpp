// Flat-OCB as in section 6.2 of the ELM paper. A unit has an encrypting and a decrypting AES core.
// The offset comes from four AES rounds (-f) or from four products on one multiplier (-m).

#include <vector>

#include "crypto/flat_ocb.hpp"
#include "protection/modes/aes_key.hpp"
#include "protection/modes/leaf_buffer.hpp"
#include "protection/modes/modes.hpp"
#include "protection/modes/nonce_modes.hpp"

namespace memgrove::protection {
namespace {

using Mask = crypto::FlatOcb::Mask;
using Event = Plan::Event;

// Opening or sealing, under one nonce.
struct Pass {
  Wide offset = 0;
  Event offset_at{};
  Wide tag = 0;
};

class FlatOcbMode : public AeMode<crypto::FlatOcb> {
 public:
  FlatOcbMode(Mask mask, ConstBytes drawn, crypto::Backend backend)
      : AeMode(mask == Mask::aes4 ? "flat-ocb-f" : "flat-ocb-m",
               {CoreKind::aes_encrypt, CoreKind::aes_decrypt,
                mask == Mask::aes4 ? CoreKind::aes4 : CoreKind::multiplier},
               drawn, crypto::FlatOcb(mask, drawn, backend)),
        aes_(drawn),
        offset_keys_(ConstBytes(key).subspan(aes_block_bytes)) {}

  void plan(CipherJob& job, const JobShape& shape, Plan& plan) const override {
    auto& leaf = plan.keep<LeafBuffer>(job);
    auto& address_products = plan.keep<Wide>();
    bool first_pass = true;
    const auto begin = [&](const crypto::Block& nonce) -> Pass& {
      auto& pass = plan.keep<Pass>();
      if (cores.helper == CoreKind::aes4) {
        offset_by_rounds(plan, pass, to_wide(nonce));
      } else {
        offset_by_products(plan, pass, to_wide(nonce), address_products, first_pass);
      }
      first_pass = false;
      return pass;
    };

    std::vector<Event> plain_at(shape.blocks, Plan::data);
    if (shape.opens()) {
      Pass& pass = begin(job.old_nonce);
      const Event masked = mask_tag(plan, pass);
      for_each_mask(shape.blocks, [&](std::size_t block, Wide mask) {
        const auto input = [=, this, &leaf, &pass] {
          return aes_.decrypt(leaf.old_ciphertext(block) ^ pass.offset ^ mask);
        };
        const auto use = [=, &leaf, &pass](const CoreData& result) {
          leaf.put_decrypted(block, result[0] ^ pass.offset ^ mask);
          pass.tag ^= result[0] ^ pass.offset ^ mask;
        };
        plan.decrypted = plan.call(Role::inverse, {pass.offset_at, Plan::data}, input, use).taken;
        plain_at[block] = shape.changes(block) ? Plan::start : plan.decrypted + register_stage;
      });
      plan.stage(Plan::Track::first_stage,
                 {masked + register_stage, plan.decrypted + register_stage},
                 [&] { job.old_tag = to_block(pass.tag); });
    }
    if (shape.seals()) {
      Pass& pass = begin(job.new_nonce);
      Event last = mask_tag(plan, pass);
      for_each_mask(shape.blocks, [&](std::size_t block, Wide mask) {
        const auto input = [=, this, &leaf, &pass] {
          pass.tag ^= leaf.plaintext(block);
          return aes_.encrypt(leaf.plaintext(block) ^ pass.offset ^ mask);
        };
        const auto use = [=, &leaf, &pass](const CoreData& result) {
          leaf.put_encrypted(block, result[0] ^ pass.offset ^ mask);
        };
        last = plan.call(Role::cipher, {plain_at[block]}, input, use).taken;
      });
      plan.stage(Plan::Track::second_stage, {last + register_stage},
                 [&] { job.new_tag = to_block(pass.tag); });
    }
  }

 private:
  // One offset at a time, and after the tag's mask before it: in the paper they share a pipeline.
  void offset_by_rounds(Plan& plan, Pass& pass, Wide nonce) const {
    const CoreInput input{{block_at(offset_keys_, 0), block_at(offset_keys_, 1),
                           block_at(offset_keys_, 2), block_at(offset_keys_, 3)},
                          {nonce}};
    const auto use = [&pass](const CoreData& result) { pass.offset = result[0]; };
    pass.offset_at = plan.call(Role::helper, {plan.released}, [=] { return input; }, use).taken;
    plan.released = pass.offset_at + register_stage;
  }

  // A second pass has the same address, and so keeps its two products.
  void offset_by_products(Plan& plan, Pass& pass, Wide nonce, Wide& address_products,
                          bool first_pass) const {
    const auto multiply = [&](std::uint64_t half, std::size_t key_word, Plan::Use use) {
      const CoreInput input{{word_at(offset_keys_, key_word)}, {half}};
      const Plan::Call call = plan.call(Role::helper, {}, [=] { return input; }, std::move(use));
      pass.offset_at = call.taken;
      plan.released = call.issued + register_stage;
    };
    if (first_pass) {
      multiply(high(nonce), 0, [&](const CoreData& result) { address_products = result[0] << 64; });
      multiply(high(nonce), 3, [&](const CoreData& result) { address_products ^= result[0]; });
    }
    multiply(low(nonce), 1,
             [&](const CoreData& result) { pass.offset = address_products ^ result[0]; });
    multiply(low(nonce), 2, [&](const CoreData& result) { pass.offset ^= result[0] << 64; });
  }

  Event mask_tag(Plan& plan, Pass& pass) const {
    const auto input = [&] { return aes_.encrypt(pass.offset ^ aes_.l); };
    const auto use = [&](const CoreData& result) { pass.tag ^= result[0] ^ pass.offset ^ aes_.l; };
    return plan.call(Role::cipher, {pass.offset_at}, input, use).taken;
  }

  template <typename Visit>
  void for_each_mask(std::size_t blocks, Visit visit) const {
    Wide power = aes_.l;
    for (std::size_t block = 0; block < blocks; ++block, power = doubled(power)) {
      visit(block, block + 1 < blocks ? doubled(power) : doubled(power) ^ power);
    }
  }

  AesKey aes_;
  ConstBytes offset_keys_;
};

std::unique_ptr<Mode> make_flat_ocb(KeyStore& keys, Mask mask) {
  keys.reserve({"flat-ocb L", aes_block_bytes});
  return std::make_unique<FlatOcbMode>(
      mask, keys.draw({{"flat-ocb", crypto::FlatOcb::key_bytes(mask)}}), keys.backend);
}

}  // namespace

std::unique_ptr<Mode> make_flat_ocb_f(KeyStore& keys, std::size_t /*message_bytes*/) {
  return make_flat_ocb(keys, Mask::aes4);
}

std::unique_ptr<Mode> make_flat_ocb_m(KeyStore& keys, std::size_t /*message_bytes*/) {
  return make_flat_ocb(keys, Mask::multiply);
}

}  // namespace memgrove::protection
