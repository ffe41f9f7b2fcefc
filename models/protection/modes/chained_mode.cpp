#include "protection/modes/chained_mode.hpp"

#include <utility>

#include "protection/hardware/wide.hpp"

namespace memgrove::protection {

PlannedChain::PlannedChain(Plan& plan, Wide key)
    : plan_(plan), key_(key), state_(plan.keep<State>(State{key})) {}

void PlannedChain::encipher() {
  call(flush(), [&state = state_, key = key_] { return CoreInput{{key}, {state.value}}; });
}

void PlannedChain::encipher_rekeyed() {
  call(flush() + register_stage,
       [&state = state_] { return CoreInput{{state.key}, {state.value}}; });
}

void PlannedChain::compute(Step step) {
  steps_.push_back(std::move(step));
}

void PlannedChain::read(Step step) {
  message_ = Plan::data;
  compute(std::move(step));
}

void PlannedChain::write(Step step) {
  writes_ = true;
  read(std::move(step));
}

void PlannedChain::end_pass(const crypto::Pass& pass) {
  compute([key = key_](State& state) { state = {key}; });
  plan_.released = ready_ = flush() + register_stage;
  if (pass.opens) {
    plan_.decrypted = written_;
  }
}

void PlannedChain::call(Plan::Event ready, Plan::Input input) {
  const auto use = [&state = state_](const CoreData& result) { state.value = result[0]; };
  ready_ = plan_.call(Role::cipher, {ready}, std::move(input), use).taken;
}

Plan::Event PlannedChain::flush() {
  const Plan::Event done = plan_.stage(Plan::Track::first_stage, {ready_, message_},
                                       [&state = state_, steps = std::exchange(steps_, {})] {
                                         for (const Step& step : steps) {
                                           step(state);
                                         }
                                       });
  if (std::exchange(writes_, false)) {
    written_ = done;
  }
  return done;
}

Passes::Passes(CipherJob& job, const JobShape& shape) {
  const auto pass = [&](bool is_old) {
    const Bytes given = is_old ? job.stored : job.plain;
    crypto::Pass made{.tag = is_old ? job.old_tag : job.new_tag};
    if (shape.has_nonce) {
      made.nonce = is_old ? job.old_nonce : job.new_nonce;
    }
    if (job.unit == Unit::node) {
      made.associated = given;
    } else {
      made.opens = is_old;
      made.associated = job.associated != nullptr ? *job.associated : ConstBytes();
      made.input = given;
      made.output = is_old ? job.plain : job.stored;
    }
    return made;
  };
  if (shape.opens()) {
    of_old = pass(true);
  }
  if (shape.seals()) {
    of_new = pass(false);
  }
}

ChainedMode::ChainedMode(std::string_view mode_name, KeyStore& keys, Associated place)
    : Mode(mode_name, {CoreKind::aes_encrypt},
           keys.draw({{std::string(mode_name), crypto::Aes::key_bytes}})),
      aes_(key, keys.backend),
      place_(place) {}

void ChainedMode::execute(CipherJob& job) const {
  const Passes passes(job, ChainedMode::shape(job));
  if (passes.of_old) {
    run(aes_, *passes.of_old);
  }
  if (passes.of_new) {
    job.apply_patch();
    run(aes_, *passes.of_new);
  }
}

// A change in one block reaches all that follow, so an update seals afresh.
JobShape ChainedMode::shape(const CipherJob& job) const {
  const auto blocks = [](ConstBytes bytes) {
    return static_cast<std::uint32_t>(divide_up(bytes.size(), crypto::block_bytes));
  };
  JobShape shape{job.operation == Operation::update ? Operation::seal : job.operation};
  (job.unit == Unit::node ? shape.leading : shape.blocks) =
      blocks(shape.opens() ? job.stored : job.plain);
  if (job.associated != nullptr) {
    shape.leading = blocks(*job.associated);
    shape.has_nonce = place_ == Associated::after_nonce;
  }
  return shape;
}

void ChainedMode::plan(CipherJob& job, const JobShape& shape, Plan& plan) const {
  const Passes passes(job, shape);
  PlannedChain chain(plan, to_wide(key));
  if (passes.of_old) {
    run(chain, *passes.of_old);
    chain.end_pass(*passes.of_old);
  }
  if (passes.of_new) {
    chain.compute([&job](PlannedChain::State& /*state*/) { job.apply_patch(); });
    run(chain, *passes.of_new);
    chain.end_pass(*passes.of_new);
  }
}

}  // namespace memgrove::protection
