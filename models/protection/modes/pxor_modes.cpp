// PXOR-MAC (ELM, section 6.1) and PXOR-Hash (Crystalor, section 3.4). A unit is one AES core
// between a stage that adds the block's mask and a stage that accumulates the tags.

#include "crypto/pxor_hash.hpp"
#include "crypto/pxor_mac.hpp"
#include "protection/modes/aes_key.hpp"
#include "protection/modes/modes.hpp"
#include "protection/modes/nonce_modes.hpp"

namespace memgrove::protection {
namespace {

Wide multiple(Wide base, std::uint64_t factor) {
  Wide product = 0;
  for (; factor != 0; factor >>= 1, base = doubled(base)) {
    product ^= (factor & 1) * base;
  }
  return product;
}

// The terms of an old and a new tag. One that both have is enciphered once.
class Terms {
 public:
  Terms(Plan& plan, const AesKey& aes) : plan_(plan), aes_(aes), sums_(plan.keep<Sums>()) {}

  void add_blocks(const CipherJob& job, const JobShape& shape, Wide mask_key,
                  std::uint64_t before) {
    for (const std::size_t block : visited_blocks(job, shape)) {
      const Wide mask = multiple(mask_key, before + block + 1);
      const bool has_old = shape.operation != Operation::seal;
      const bool shared =
          has_old && shape.seals() && block_at(job.stored, block) == block_at(job.plain, block);
      if (has_old) {
        add(block_at(job.stored, block) ^ mask, true, shared);
      }
      if (shape.seals() && !shared) {
        add(block_at(job.plain, block) ^ mask, false, true);
      }
    }
  }

  void add(Wide masked, bool in_old, bool in_new) {
    const auto use = [=, &sums = sums_](const CoreData& result) {
      sums.old_tag ^= in_old ? result[0] : 0;
      sums.new_tag ^= in_new ? result[0] : 0;
    };
    const auto input = [masked, &aes = aes_] { return aes.encrypt(masked); };
    last_ = plan_.call(Role::cipher, {Plan::data + register_stage}, input, use).taken;
  }

  void finish(CipherJob& job, const JobShape& shape) {
    plan_.stage(Plan::Track::first_stage, {last_ + register_stage}, [&job, shape, &sums = sums_] {
      if (shape.opens()) {
        job.old_tag = to_block(sums.old_tag);
      }
      if (shape.operation == Operation::update) {
        sums.new_tag ^= sums.old_tag ^ to_wide(job.old_tag);
      }
      if (shape.seals()) {
        job.new_tag = to_block(sums.new_tag);
      }
    });
  }

 private:
  struct Sums {
    Wide old_tag = 0;
    Wide new_tag = 0;
  };

  Plan& plan_;
  const AesKey& aes_;
  Sums& sums_;
  Plan::Event last_{};
};

class PxorMacMode : public MacMode<crypto::PxorMac> {
 public:
  PxorMacMode(ConstBytes drawn, crypto::Backend backend)
      : MacMode("pxor-mac", {CoreKind::aes_encrypt}, drawn, crypto::PxorMac(drawn, backend)),
        aes_(drawn) {}

  JobShape shape(const CipherJob& job) const override {
    JobShape found = shape_of_messages<aes_block_bytes>(job);
    // A nonce takes one call, like a block.
    const bool whole_is_less = found.blocks + 1 <= 2 * found.changed + 2 + (found.changed == 0);
    if (found.operation == Operation::update && whole_is_less) {
      found = {Operation::seal, found.blocks};
    }
    return found;
  }

  void plan(CipherJob& job, const JobShape& shape, Plan& plan) const override {
    const Wide mask_key = block_at(key, 1);
    const Wide nonce_mask = multiple(mask_key, shape.blocks) ^ aes_.l;
    Terms terms(plan, aes_);
    terms.add_blocks(job, shape, mask_key, 0);
    if (shape.operation != Operation::seal) {
      terms.add(to_wide(job.old_nonce) ^ nonce_mask, true, false);
    }
    if (shape.seals()) {
      terms.add(to_wide(job.new_nonce) ^ nonce_mask, false, true);
    }
    terms.finish(job, shape);
  }

 private:
  AesKey aes_;
};

class PxorHashMode : public Mode {
 public:
  PxorHashMode(ConstBytes drawn, crypto::Backend backend)
      : Mode("pxor-hash", {CoreKind::aes_encrypt}, drawn), hash_(drawn, backend), aes_(drawn) {}

  void execute(CipherJob& job) const override {
    if (job.operation == Operation::update) {
      job.new_tag = crypto::xor_blocks(job.old_tag, change(job));
      return;
    }
    if (job.operation != Operation::seal) {
      job.old_tag = hash_.hash(job.stored, job.address);
    }
    if (job.operation != Operation::open) {
      job.new_tag = hash_.hash(job.plain, job.address);
    }
  }

  JobShape shape(const CipherJob& job) const override {
    return shape_of_messages<aes_block_bytes>(job);
  }

  void plan(CipherJob& job, const JobShape& shape, Plan& plan) const override {
    Terms terms(plan, aes_);
    terms.add_blocks(job, shape, aes_.l, job.address);
    terms.finish(job, shape);
  }

 private:
  crypto::Block change(const CipherJob& job) const {
    crypto::Block sum{};
    for (std::size_t at = 0; at < job.plain.size(); at += aes_block_bytes) {
      const ConstBytes before = job.stored.subspan(at, aes_block_bytes);
      const ConstBytes after = job.plain.subspan(at, aes_block_bytes);
      if (!std::ranges::equal(before, after)) {
        const std::uint64_t earlier = job.address + at / aes_block_bytes;
        sum = crypto::xor_blocks(
            sum, crypto::xor_blocks(hash_.hash(before, earlier), hash_.hash(after, earlier)));
      }
    }
    return sum;
  }

  crypto::PxorHash hash_;
  AesKey aes_;
};

}  // namespace

std::unique_ptr<Mode> make_pxor_mac(KeyStore& keys, std::size_t /*message_bytes*/) {
  keys.reserve({"pxor-mac L", aes_block_bytes});
  return std::make_unique<PxorMacMode>(keys.draw({{"pxor-mac", crypto::PxorMac::key_bytes}}),
                                       keys.backend);
}

std::unique_ptr<Mode> make_pxor_hash(KeyStore& keys, std::size_t /*message_bytes*/) {
  keys.reserve({"pxor-hash L", aes_block_bytes});
  return std::make_unique<PxorHashMode>(keys.draw({{"pxor-hash", crypto::PxorHash::key_bytes}}),
                                        keys.backend);
}

}  // namespace memgrove::protection
