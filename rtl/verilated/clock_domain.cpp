#include "rtl/verilated/clock_domain.hpp"

#include <verilated.h>
#include <verilated_syms.h>

#include "rtl/verilated/blocks.hpp"
#include "rtl/verilated/waveform_file.hpp"

namespace memgrove::rtl {

ClockDomain::ClockDomain(const std::optional<Waveform>& waveform)
    : context_(std::make_unique<VerilatedContext>()) {
  context_->threads(1);
  if (waveform) {
    context_->traceEverOn(true);
    waveform_ = std::make_unique<WaveformFile>(*waveform);
  }
}

ClockDomain::~ClockDomain() {
  Verilated::threadContextp(context_.get());
}

Model& ClockDomain::add(std::string_view block, const std::string& instance) {
  Model& model = *models_.emplace_back(find_block(block)(*context_, block, instance));
  model.instance_ = instance;
  if (waveform_) {
    waveform_->add(model);
  }
  model.reset();
  return model;
}

// In a waveform the clock is high for the first half of a cycle. The edge that ends a cycle shows
// at the start of the next, along with that cycle's inputs.
void ClockDomain::clock(Time now, Time period) {
  context_->time(now);
  const bool dumps = waveform_ && waveform_->covers(now);
  if (dumps) {
    set_clocks(true);
    waveform_->dump(now);
  }
  set_clocks(false);
  if (dumps) {
    waveform_->dump(now + period / 2);
  }
  set_clocks(true);
  for (const auto& model : models_) {
    model->skips_ = false;
  }
}

void ClockDomain::reset() {
  for (const auto& model : models_) {
    model->reset();
  }
}

// The build makes the registers public, and nothing else. Verilator adds the ports, in a scope TOP.
ClockDomain::FlipFlops ClockDomain::flip_flops(const Model& model) const {
  check_registers(model.block());
  FlipFlops found;
  for (const auto& [name, scope] : *context_->scopeNameMap()) {
    const std::string_view path = name;
    if (!path.starts_with(model.instance_ + '.') || path == model.instance_ + ".TOP" ||
        scope->varsp() == nullptr) {
      continue;
    }
    for (const auto& [variable_name, variable] : *scope->varsp()) {
      found.storage.emplace_back(static_cast<const std::uint8_t*>(variable.datap()),
                                 variable.totalSize());
      found.bits += variable.totalSize() / variable.entSize() * variable.elements(0);
    }
  }
  return found;
}

std::vector<ConstBytes> ClockDomain::flip_flops() const {
  std::vector<ConstBytes> all;
  for (const auto& model : models_) {
    all.append_range(flip_flops(*model).storage);
  }
  return all;
}

void ClockDomain::set_clocks(bool high) {
  for (const auto& model : models_) {
    if (!model->skips_) {
      model->set_clock(high);
    }
  }
}

}  // namespace memgrove::rtl
