#include "cpu/core.hpp"

#include <fmt/core.h>

#include <utility>

#include "cpu/executor.hpp"

namespace memgrove::cpu {

Core::Core(const sc_core::sc_module_name& name, const CoreSettings& settings, os::Process& process,
           bus::Timing timing, bus::RunControl control)
    : Processor(name, settings, timing, std::move(control), Loads::are_used), process_(process) {}

Core::~Core() = default;

const isa::Hart& Core::hart() const {
  return executor_->interpreter().hart;
}

std::uint64_t Core::retired_in_host_code() const {
  return executor_->interpreter().retired_in_host_code;
}

void Core::attach(Pipeline& pipeline, Window* window) {
  const std::unique_ptr<Executor> earlier =
      std::exchange(executor_, std::make_unique<Executor>(settings(), pipeline, window, process_));
  if (earlier) {
    executor_->take_over_from(*earlier);
  } else {
    executor_->load();
  }
}

Event Core::advance(std::uint64_t budget) {
  return executor_->advance(budget);
}

std::string Core::position(std::optional<std::uint64_t> origin) const {
  return fmt::format("pc {:#x}", origin.value_or(executor_->pc()));
}

void Core::warn(const std::string& message) {
  if (process_.warn) {
    process_.warn(message);
  }
}

}  // namespace memgrove::cpu
