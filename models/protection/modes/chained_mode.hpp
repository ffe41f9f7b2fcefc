// Makes a mode for leaves and nodes out of an algorithm that is written as in crypto/chain.hpp.
// Its unit has one encrypting AES core, and does one job at a time.
#pragma once

#include <optional>

#include "crypto/chain.hpp"
#include "protection/modes/mode.hpp"

namespace memgrove::protection {

// A chain that adds its calls and steps to a plan. A result goes back into the core in the cycle
// in which it leaves, or one cycle later if a key register must first take its new value.
class PlannedChain {
 public:
  using Value = Wide;
  using State = crypto::ChainState<Value>;
  using Step = std::function<void(State&)>;

  PlannedChain(Plan& plan, Wide key);

  void encipher();
  void encipher_rekeyed();
  void compute(Step step);
  void read(Step step);
  void write(Step step);

  // The next pass, or the next job, starts in the cycle after this one's last step.
  void end_pass(const crypto::Pass& pass);

 private:
  void call(Plan::Event ready, Plan::Input input);
  // Makes one stage of the steps since the last call.
  Plan::Event flush();

  Plan& plan_;
  const Wide key_;
  State& state_;
  std::vector<Step> steps_;
  Plan::Event ready_ = Plan::start;
  Plan::Event message_ = Plan::start;
  Plan::Event written_ = Plan::start;
  bool writes_ = false;
};

// The passes of a job, over its buffers. Between the two, a leaf takes the job's patch.
struct Passes {
  Passes(CipherJob& job, const JobShape& shape);

  std::optional<crypto::Pass> of_old;
  std::optional<crypto::Pass> of_new;
};

// A node is associated data, with an empty message.
class ChainedMode : public Mode {
 public:
  // Where a test vector's associated data goes.
  enum class Associated { after_nonce, replaces_nonce };

  ChainedMode(std::string_view mode_name, KeyStore& keys, Associated place);

  void execute(CipherJob& job) const override;
  JobShape shape(const CipherJob& job) const override;
  void plan(CipherJob& job, const JobShape& shape, Plan& plan) const override;

 private:
  virtual void run(const crypto::ChainedAes& aes, const crypto::Pass& pass) const = 0;
  virtual void run(PlannedChain& chain, const crypto::Pass& pass) const = 0;

  crypto::ChainedAes aes_;
  Associated place_;
};

template <typename Algorithm>
class Chained final : public ChainedMode {
 public:
  Chained(std::string_view mode_name, KeyStore& keys, Associated place = Associated::after_nonce)
      : ChainedMode(mode_name, keys, place) {}

 private:
  void run(const crypto::ChainedAes& aes, const crypto::Pass& pass) const override {
    crypto::HostChain chain(aes, aes.key());
    Algorithm::run(chain, pass);
  }
  void run(PlannedChain& chain, const crypto::Pass& pass) const override {
    Algorithm::run(chain, pass);
  }
};

}  // namespace memgrove::protection
