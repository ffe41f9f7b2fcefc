#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "protection/hardware/core.hpp"

namespace memgrove::leakage {

// Tells the assessor, never the observer, of each call that a core answers.
class TappedCore final : public protection::Core {
 public:
  using Listener = std::function<void(const protection::CoreInput&, const protection::CoreData&)>;

  TappedCore(std::unique_ptr<Core> core, Listener listener)
      : core_(std::move(core)), listener_(std::move(listener)) {}

  const protection::CoreData* result() const override { return core_->result(); }
  protection::Shares result_shares() const override { return core_->result_shares(); }
  bool ready(bool taking) override { return core_->ready(taking); }

  void tick(const protection::CoreInput* offered, bool taking) override {
    if (taking && !pending_.empty() && result() != nullptr) {
      listener_(pending_.front(), *result());
      pending_.pop_front();
    }
    if (offered != nullptr && ready(taking)) {
      pending_.push_back(*offered);
    }
    core_->tick(offered, taking);
  }

 private:
  std::unique_ptr<Core> core_;
  Listener listener_;
  std::deque<protection::CoreInput> pending_;
};

}  // namespace memgrove::leakage
