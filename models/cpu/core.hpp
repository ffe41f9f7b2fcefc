#pragma once

#include "cpu/processor.hpp"
#include "os/process.hpp"

namespace memgrove::isa {
struct Hart;
}

namespace memgrove::cpu {

class Executor;

// An RV64GC core that loads one process and runs it to its end.
class Core : public Processor {
 public:
  Core(const sc_core::sc_module_name& name, const CoreSettings& settings, os::Process& process,
       bus::Timing timing = bus::Timing::lt, bus::RunControl control = {});
  ~Core() override;

  // Once the run has started. The count is of instructions since the skip.
  const isa::Hart& hart() const;
  std::uint64_t retired_in_host_code() const;

 private:
  void attach(Pipeline& pipeline, Window* window) override;
  Event advance(std::uint64_t budget) override;
  std::string position(std::optional<std::uint64_t> origin) const override;
  void warn(const std::string& message) override;

  os::Process& process_;
  std::unique_ptr<Executor> executor_;
};

}  // namespace memgrove::cpu
