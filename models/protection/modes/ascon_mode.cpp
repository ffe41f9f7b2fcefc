// Ascon-128 on one iterated permutation core. Nothing overlaps within a job, except that the first
// permutation needs only the nonce.

#include "crypto/ascon_128.hpp"
#include "protection/hardware/wide.hpp"
#include "protection/modes/modes.hpp"
#include "protection/modes/nonce_modes.hpp"

namespace memgrove::protection {
namespace {

using crypto::AsconDuplex;
using Event = Plan::Event;

class AsconMode : public AeMode<crypto::Ascon128> {
 public:
  explicit AsconMode(ConstBytes drawn)
      : AeMode("ascon-128", {.helper = CoreKind::ascon}, drawn, crypto::Ascon128(drawn)) {}

  JobShape shape(const CipherJob& job) const override {
    return {job.operation, static_cast<std::uint32_t>(job.plain.size() / AsconDuplex::rate)};
  }

  void plan(CipherJob& job, const JobShape& shape, Plan& plan) const override {
    Event ready = Plan::start;
    if (shape.opens()) {
      ready = add_pass(job, AsconDuplex::Direction::decrypt, ready, plan);
    }
    if (shape.seals()) {
      add_pass(job, AsconDuplex::Direction::encrypt, ready, plan);
    }
  }

 private:
  // Returns when the tag is there.
  Event add_pass(CipherJob& job, AsconDuplex::Direction direction, Event ready, Plan& plan) const {
    const bool opens = direction == AsconDuplex::Direction::decrypt;
    const Bytes input = opens ? job.stored : job.plain;
    const Bytes output = opens ? job.plain : job.stored;
    auto& duplex = plan.keep<AsconDuplex>(key, opens ? job.old_nonce : job.new_nonce, direction);
    const auto permute = [&](unsigned rounds, Event after, std::function<void()> then) {
      return plan.call(
          Role::helper, {after},
          [&duplex, rounds] {
            return CoreInput{.data = to_core_data(duplex.state), .tweak = rounds};
          },
          [&duplex, then = std::move(then)](const CoreData& result) {
            duplex.state = to_ascon_state(result);
            then();
          });
    };
    const auto absorb = [&](Event after, std::function<void()> action) {
      return plan.stage(Plan::Track::first_stage, {after, Plan::data}, std::move(action));
    };

    Plan::Call call = permute(AsconDuplex::boundary_rounds, ready, [&duplex, &job, opens] {
      duplex.add_key();
      if (!opens) {
        job.apply_patch();
      }
    });
    Event last_output = Plan::data;
    std::size_t at = 0;
    for (; at + AsconDuplex::rate <= input.size(); at += AsconDuplex::rate) {
      last_output = absorb(call.taken, [=, &duplex] { duplex.exchange(&input[at], &output[at]); });
      call = permute(AsconDuplex::block_rounds, last_output, [] {});
    }
    const Event finished =
        absorb(call.taken, [=, &duplex] { duplex.finish(input.subspan(at), output.subspan(at)); });
    call = permute(AsconDuplex::boundary_rounds, finished,
                   [&duplex, &job, opens] { (opens ? job.old_tag : job.new_tag) = duplex.tag(); });
    if (opens) {
      plan.decrypted = at < input.size() ? finished : last_output;
    }
    plan.released = call.issued + register_stage;
    return call.taken;
  }
};

}  // namespace

std::unique_ptr<Mode> make_ascon_128(KeyStore& keys, std::size_t /*message_bytes*/) {
  return std::make_unique<AsconMode>(keys.draw({{"ascon-128", crypto::Ascon128::key_bytes}}));
}

}  // namespace memgrove::protection
