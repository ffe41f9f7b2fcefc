// MEAS's ENC and AE (its section 7). A unit has an iterated Ascon permutation and a 64-bit
// cipher. These modes only open and seal, and keep no key of their own.

#include "crypto/meas.hpp"
#include "protection/hardware/wide.hpp"
#include "protection/modes/modes.hpp"

namespace memgrove::protection {
namespace {

using boost::endian::endian_reverse;
using crypto::Meas;
using crypto::MeasVersion;
using Event = Plan::Event;

constexpr std::uint32_t block_bytes = 8;

CoreKind cipher_of(MeasVersion version) {
  return version == MeasVersion::v1 ? CoreKind::prince : CoreKind::qarma;
}

// The state that keys each block. It starts as the node's key.
class Sponge {
 public:
  Sponge(CipherJob& job, MeasVersion version, Plan& plan)
      : job_(job), version_(version), plan_(plan), opens_(job.operation == Operation::open) {
    const Wide key = to_wide(opens_ ? job.old_nonce : job.new_nonce);
    state_ = {join(endian_reverse(high(key)), endian_reverse(low(key)))};
  }

  // Once the state has keyed its block. `absorbed` is a block of ciphertext.
  Plan::Call permute(unsigned rounds, std::optional<std::size_t> absorbed = {},
                     Event absorbed_at = Plan::start) {
    const auto input = [=, this] {
      CoreInput permutation{.data = state_, .tweak = rounds};
      permutation.data[0] ^= absorbed ? word_at(job_.stored, *absorbed) : 0;
      return permutation;
    };
    const Plan::Call call = plan_.call(Role::helper, {permuted_, keyed_, absorbed_at}, input,
                                       [this](const CoreData& result) { state_ = result; });
    permuted_ = call.taken;
    return call;
  }

  Plan::Call encipher(std::size_t block) {
    const auto input = [=, this] {
      const Wide key = state_[0];
      return CoreInput{{version_ == MeasVersion::v1 ? key : join(low(key), high(key))},
                       {endian_reverse(word_at(opens_ ? job_.stored : job_.plain, block))},
                       job_.address + block * block_bytes,
                       opens_};
    };
    const auto use = [=, this](const CoreData& result) {
      put_word(opens_ ? job_.plain : job_.stored, block, endian_reverse(low(result[0])));
    };
    const Plan::Call call = plan_.call(Role::cipher, {permuted_, Plan::data}, input, use);
    keyed_ = call.issued;
    return call;
  }

  void put_tag() const {
    (opens_ ? job_.old_tag : job_.new_tag) = crypto::join_words(low(state_[0]), high(state_[0]));
  }

 private:
  CipherJob& job_;
  MeasVersion version_;
  Plan& plan_;
  bool opens_;
  CoreData state_{};
  Event permuted_{};
  Event keyed_{};
};

class MeasAeMode : public Mode {
 public:
  MeasAeMode(MeasVersion version, crypto::Backend backend)
      : Mode(version == MeasVersion::v1 ? "meas-v1-ae" : "meas-v2-ae",
             {.cipher = cipher_of(version), .helper = CoreKind::ascon}),
        meas_(version, backend),
        version_(version) {}

  void execute(CipherJob& job) const override {
    if (job.operation == Operation::open) {
      job.old_tag = meas_.decrypt_leaf(job.old_nonce, job.address, job.stored, job.plain);
    } else {
      job.new_tag = meas_.encrypt_leaf(job.new_nonce, job.address, job.plain, job.stored);
    }
  }

  JobShape shape(const CipherJob& job) const override {
    return {job.operation, static_cast<std::uint32_t>(job.stored.size() / block_bytes)};
  }

  // Each permutation absorbs the block before, so that it overlaps the cipher.
  void plan(CipherJob& job, const JobShape& shape, Plan& plan) const override {
    auto& sponge = plan.keep<Sponge>(job, version_, plan);
    sponge.permute(Meas::boundary_rounds);
    std::optional<std::size_t> before;
    Event before_at = Plan::start;
    for (std::size_t block = 0; block < shape.blocks; ++block) {
      plan.decrypted = sponge.encipher(block).taken;
      sponge.permute(Meas::block_rounds, before, before_at);
      before = block;
      before_at = shape.opens() ? Plan::start : plan.decrypted;
    }
    const Plan::Call last = sponge.permute(Meas::boundary_rounds, before, before_at);
    plan.released = last.issued + register_stage;
    plan.stage(Plan::Track::first_stage, {last.taken}, [&sponge] { sponge.put_tag(); });
  }

 private:
  Meas meas_;
  MeasVersion version_;
};

class MeasEncMode : public Mode {
 public:
  MeasEncMode(MeasVersion version, crypto::Backend backend)
      : Mode(
            version == MeasVersion::v1 ? "meas-v1-enc" : "meas-v2-enc",
            {.cipher = cipher_of(version),
             .helper = version == MeasVersion::v1 ? std::optional(CoreKind::ascon) : std::nullopt}),
        meas_(version, backend),
        version_(version) {}

  void execute(CipherJob& job) const override {
    const auto decrypt = [&](std::size_t offset, std::size_t length) {
      meas_.decrypt_node(job.old_nonce, job.address, job.stored, job.plain, offset, length);
    };
    if (job.operation != Operation::open) {
      meas_.encrypt_node(job.new_nonce, job.address, job.plain, job.stored);
    } else if (job.window.length == 0) {
      decrypt(0, job.stored.size());
    } else {
      if (job.window.leading > 0) {
        decrypt(0, job.window.leading);
      }
      decrypt(job.window.offset, job.window.length);
    }
  }

  JobShape shape(const CipherJob& job) const override {
    const auto blocks = static_cast<std::uint32_t>(job.stored.size() / block_bytes);
    if (job.window.length == 0) {
      return {job.operation, blocks, blocks};
    }
    return {job.operation, blocks, job.window.length / block_bytes, job.window.offset / block_bytes,
            job.window.leading / block_bytes};
  }

  // Version 1 must run its sponge through the blocks that it skips.
  void plan(CipherJob& job, const JobShape& shape, Plan& plan) const override {
    auto& sponge = plan.keep<Sponge>(job, version_, plan);
    for (std::size_t block = 0; block < shape.first_changed + shape.changed; ++block) {
      if (!has_random_access()) {
        sponge.permute(block == 0 ? Meas::boundary_rounds : Meas::block_rounds);
      }
      if (block < shape.leading || shape.changes(block)) {
        plan.released = sponge.encipher(block).issued + register_stage;
      }
    }
  }

  bool has_random_access() const override { return version_ == MeasVersion::v2; }

 private:
  Meas meas_;
  MeasVersion version_;
};

}  // namespace

std::unique_ptr<Mode> make_meas_v1_ae(KeyStore& keys, std::size_t /*message_bytes*/) {
  return std::make_unique<MeasAeMode>(MeasVersion::v1, keys.backend);
}

std::unique_ptr<Mode> make_meas_v1_enc(KeyStore& keys, std::size_t /*message_bytes*/) {
  return std::make_unique<MeasEncMode>(MeasVersion::v1, keys.backend);
}

std::unique_ptr<Mode> make_meas_v2_ae(KeyStore& keys, std::size_t /*message_bytes*/) {
  return std::make_unique<MeasAeMode>(MeasVersion::v2, keys.backend);
}

std::unique_ptr<Mode> make_meas_v2_enc(KeyStore& keys, std::size_t /*message_bytes*/) {
  return std::make_unique<MeasEncMode>(MeasVersion::v2, keys.backend);
}

}  // namespace memgrove::protection
