// XTS, with a leaf as its data unit and the nonce as its tweak. It has no tag. A unit has an
// encrypting and a decrypting AES core, and the first also enciphers the tweak.

#include "crypto/xts.hpp"
#include "protection/modes/aes_key.hpp"
#include "protection/modes/leaf_buffer.hpp"
#include "protection/modes/modes.hpp"
#include "protection/modes/nonce_modes.hpp"

namespace memgrove::protection {
namespace {

struct Untagged {
  crypto::Block encrypt(const crypto::Block& tweak, ConstBytes plain, Bytes cipher) const {
    xts.encrypt(tweak, plain, cipher);
    return {};
  }
  crypto::Block decrypt(const crypto::Block& tweak, ConstBytes cipher, Bytes plain) const {
    xts.decrypt(tweak, cipher, plain);
    return {};
  }

  crypto::Xts xts;
};

class XtsMode : public AeMode<Untagged> {
 public:
  XtsMode(ConstBytes drawn, crypto::Backend backend)
      : AeMode("xts", {CoreKind::aes_encrypt, CoreKind::aes_decrypt}, drawn,
               {crypto::Xts(drawn, backend)}),
        data_key_(drawn),
        tweak_key_(drawn.last(aes_block_bytes)) {}

  // A leaf's tweak never changes, so both passes of a reseal share the masks.
  void plan(CipherJob& job, const JobShape& shape, Plan& plan) const override {
    auto& leaf = plan.keep<LeafBuffer>(job);
    auto& masks = plan.keep<std::vector<Wide>>(shape.blocks);
    const CoreInput tweak =
        tweak_key_.encrypt(to_wide(shape.opens() ? job.old_nonce : job.new_nonce));
    const auto spread = [&masks](const CoreData& result) {
      Wide next = result[0];
      for (Wide& mask : masks) {
        mask = std::exchange(next, to_wide(crypto::Xts::next_mask(to_block(next))));
      }
    };
    const Plan::Event masked = plan.call(Role::cipher, {}, [=] { return tweak; }, spread).taken;

    std::vector<Plan::Event> plain_at(shape.blocks, Plan::data);
    for (std::size_t block = 0; block < shape.blocks && shape.opens(); ++block) {
      const auto input = [=, this, &leaf, &masks] {
        return data_key_.decrypt(leaf.old_ciphertext(block) ^ masks[block]);
      };
      const auto use = [=, &leaf, &masks](const CoreData& result) {
        leaf.put_decrypted(block, result[0] ^ masks[block]);
      };
      plan.decrypted = plan.call(Role::inverse, {masked, Plan::data}, input, use).taken;
      plain_at[block] = shape.changes(block) ? Plan::start : plan.decrypted + register_stage;
    }
    for (std::size_t block = 0; block < shape.blocks && shape.seals(); ++block) {
      const auto input = [=, this, &leaf, &masks] {
        return data_key_.encrypt(leaf.plaintext(block) ^ masks[block]);
      };
      const auto use = [=, &leaf, &masks](const CoreData& result) {
        leaf.put_encrypted(block, result[0] ^ masks[block]);
      };
      plan.call(Role::cipher, {masked, plain_at[block]}, input, use);
    }
  }

 private:
  AesKey data_key_;
  AesKey tweak_key_;
};

}  // namespace

std::unique_ptr<Mode> make_xts(KeyStore& keys, std::size_t /*message_bytes*/) {
  return std::make_unique<XtsMode>(keys.draw({{"xts", crypto::Xts::key_bytes}}), keys.backend);
}

}  // namespace memgrove::protection
