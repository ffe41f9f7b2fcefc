// SIT as the ELM paper generalises it. A unit has one AES core, for pads and tag masks, and one
// GF(2^64) multiplier, which hashes a 64-bit word a cycle.

#include <vector>

#include "base/errors.hpp"
#include "crypto/sit.hpp"
#include "protection/modes/aes_key.hpp"
#include "protection/modes/leaf_buffer.hpp"
#include "protection/modes/modes.hpp"
#include "protection/modes/nonce_modes.hpp"
#include "protection/modes/sit_words.hpp"

namespace memgrove::protection {
namespace {

using crypto::word_bytes;
using Event = Plan::Event;

constexpr Mode::Cores sit_cores{.cipher = CoreKind::aes_encrypt, .helper = CoreKind::multiplier};

// The inner product of one message.
struct Hash {
  std::uint64_t sum = 0;
  Event done{};
};

// The MAC, which leaves and nodes have in common.
class InnerProduct {
 public:
  explicit InnerProduct(ConstBytes key) : aes_(key), hash_key_(key.subspan(aes_block_bytes)) {}

  template <typename Word>
  void multiply(Plan& plan, Hash& hash, std::size_t place, Event ready, Word word) const {
    const auto input = [=, this] { return CoreInput{{word_at(hash_key_, place)}, {word()}}; };
    const auto use = [&hash](const CoreData& result) { hash.sum ^= low(result[0]); };
    hash.done = plan.call(Role::helper, {ready}, input, use).taken;
  }

  Hash& hash(Plan& plan, const std::vector<SitWord>& words) const {
    auto& hash = plan.keep<Hash>();
    for (const SitWord& word : words) {
      multiply(plan, hash, word.place, Plan::data, [word] { return word.value; });
    }
    return hash;
  }

  // The mask waits in the core for the hash, and `use` gets their sum.
  template <typename Use>
  void finish(Plan& plan, const Hash& hash, const crypto::Block& nonce, Use use) const {
    plan.call(
        Role::cipher, {}, [&] { return aes_.encrypt(to_wide(nonce)); },
        [&hash, use](const CoreData& mask) { use(high(mask[0]) ^ hash.sum); }, hash.done);
  }

 private:
  AesKey aes_;
  ConstBytes hash_key_;
};

auto into(crypto::Block& tag) {
  return [&tag](std::uint64_t value) { tag = crypto::join_words(value, 0); };
}

class SitAeMode : public AeMode<crypto::SitAe> {
 public:
  SitAeMode(ConstBytes drawn, crypto::Backend backend)
      : AeMode("sit-ae", sit_cores, drawn, crypto::SitAe(drawn, backend)),
        aes_(drawn),
        mac_(ConstBytes(key).subspan(aes_block_bytes)) {}

  // Old and new pads alternate, and the tags' masks follow them.
  void plan(CipherJob& job, const JobShape& shape, Plan& plan) const override {
    auto& leaf = plan.keep<LeafBuffer>(job);
    const Hash& old_hash = mac_.hash(plan, all_words(shape.opens() ? job.stored : Bytes()));
    auto& new_hash = plan.keep<Hash>();
    std::vector<Event> pads_used;
    for (std::size_t block = 0; block < shape.blocks; ++block) {
      if (shape.opens()) {
        plan.decrypted = pad(plan, pads_used, job.old_nonce, block, [=, &leaf](Wide by) {
          leaf.put_decrypted(block, leaf.old_ciphertext(block) ^ by);
        });
      }
      if (shape.seals()) {
        const Event ready =
            pad(plan, pads_used, job.new_nonce, block,
                [=, &leaf](Wide by) { leaf.put_encrypted(block, leaf.plaintext(block) ^ by); }) +
            register_stage;
        for (const std::size_t place : {2 * block, 2 * block + 1}) {
          mac_.multiply(plan, new_hash, place, ready,
                        [place, &job] { return word_at(job.stored, place); });
        }
      }
    }
    if (shape.opens()) {
      mac_.finish(plan, old_hash, job.old_nonce, into(job.old_tag));
    }
    if (shape.seals()) {
      mac_.finish(plan, new_hash, job.new_nonce, into(job.new_tag));
    }
  }

 private:
  // Pads need only the nonce, so a line's worth are made while the data is on its way.
  static constexpr std::size_t pads_held = 4;

  template <typename Apply>
  Event pad(Plan& plan, std::vector<Event>& used, const crypto::Block& nonce, std::size_t block,
            Apply apply) const {
    auto& held = plan.keep<Wide>();
    const Wide counter = to_wide(nonce) + join(block * aes_block_bytes, 0);
    const Event room =
        used.size() < pads_held ? Plan::start : used[used.size() - pads_held] + register_stage;
    const Plan::Call call = plan.call(
        Role::cipher, {}, [=, this] { return aes_.encrypt(counter); },
        [&held](const CoreData& result) { held = result[0]; }, room);
    return used.emplace_back(plan.stage(Plan::Track::first_stage, {call.taken, Plan::data},
                                        [&held, apply] { apply(held); }));
  }

  AesKey aes_;
  InnerProduct mac_;
};

class SitMacMode : public MacMode<crypto::SitMac> {
 public:
  SitMacMode(ConstBytes drawn, crypto::Backend backend, bool incremental)
      : MacMode(incremental ? "sit-incremental-mac" : "sit-mac", sit_cores, drawn,
                crypto::SitMac(drawn, backend)),
        incremental_(incremental),
        product_(key) {}

  JobShape shape(const CipherJob& job) const override {
    if (incremental_) {
      return shape_of_messages<word_bytes>(job);
    }
    const Bytes message = job.operation == Operation::open ? job.stored : job.plain;
    return {job.operation == Operation::update ? Operation::seal : job.operation,
            static_cast<std::uint32_t>(message.size() / word_bytes)};
  }

  void plan(CipherJob& job, const JobShape& shape, Plan& plan) const override {
    const Hash& old_hash = product_.hash(plan, all_words(shape.opens() ? job.stored : Bytes()));
    // What a hash of differences is added to.
    auto& earlier = plan.keep<std::uint64_t>();
    if (shape.opens()) {
      product_.finish(plan, old_hash, job.old_nonce, [&](std::uint64_t tag) {
        into(job.old_tag)(tag);
        earlier = incremental_ ? old_hash.sum : 0;
      });
    } else if (shape.operation == Operation::update) {
      product_.finish(plan, old_hash, job.old_nonce,
                      [&](std::uint64_t mask) { earlier = mask ^ word_at(job.old_tag, 0); });
    }
    if (shape.seals()) {
      const Hash& new_hash = product_.hash(plan, new_words(job, shape, incremental_));
      product_.finish(plan, new_hash, job.new_nonce,
                      [&](std::uint64_t tag) { into(job.new_tag)(tag ^ earlier); });
    }
  }

 private:
  bool incremental_;
  InnerProduct product_;
};

// Leaves and nodes share the MAC's keys; their addresses keep the nonces apart.
std::vector<std::uint8_t> draw_keys(KeyStore& keys, std::size_t message_bytes, bool encrypts) {
  std::vector<KeyStore::Key> wanted{{"sit mask", aes_block_bytes}, {"sit hash", message_bytes}};
  if (encrypts) {
    wanted.insert(wanted.begin(), {"sit pad", aes_block_bytes});
  }
  const std::size_t least = (wanted.size() - 1) * aes_block_bytes + message_bytes;
  std::vector<std::uint8_t> drawn = keys.draw(wanted);
  if (drawn.size() < least) {
    throw InputError("expected a key of at least {} bytes for this input, found {}", least,
                     drawn.size());
  }
  return drawn;
}

}  // namespace

std::unique_ptr<Mode> make_sit_ae(KeyStore& keys, std::size_t message_bytes) {
  return std::make_unique<SitAeMode>(draw_keys(keys, message_bytes, true), keys.backend);
}

std::unique_ptr<Mode> make_sit_mac(KeyStore& keys, std::size_t message_bytes) {
  return std::make_unique<SitMacMode>(draw_keys(keys, message_bytes, false), keys.backend, false);
}

std::unique_ptr<Mode> make_incremental_sit_mac(KeyStore& keys, std::size_t message_bytes) {
  return std::make_unique<SitMacMode>(draw_keys(keys, message_bytes, false), keys.backend, true);
}

}  // namespace memgrove::protection
