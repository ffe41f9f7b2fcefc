#pragma once

#include <limits>
#include <memory>

#include "cpu/cache_port.hpp"
#include "cpu/pipeline.hpp"
#include "cpu/timeline.hpp"

namespace memgrove::cpu {

// One instruction a cycle, in order, and each access ends before the next begins. It runs ahead of
// SystemC's time by the global quantum.
class BlockingPipeline : public Pipeline {
 public:
  // On a memory that takes no time.
  BlockingPipeline(const Timeline& start, const std::shared_ptr<Port>& memory);
  // On caches, by blocking transport.
  BlockingPipeline(const Timeline& start, Target& instruction_cache, Target& data_cache);

  const Timeline& timeline() const { return timeline_; }
  Port& data_port() override { return *data_port_; }
  Port& instruction_port() override { return *instruction_port_; }

  void begin(const Operands& /*operands*/, std::uint64_t /*origin*/) override {}
  void load(Address address, Bytes data) override { data_port_->read(address, data); }
  void store(Address address, ConstBytes data) override { data_port_->write(address, data); }
  void write_back(Maintenance operation, Address address) override;
  void retire() override { timeline_.retire(1); }
  void retire_bubbles(std::uint64_t count) override { timeline_.retire(count); }

  void kernel_read(Address address, Bytes data) override { load(address, data); }
  void kernel_write(Address address, ConstBytes data) override { store(address, data); }

  void drain() override {}
  void fence() override { timeline_.stall_until(written_back_); }
  void synchronise_instructions() override;
  void sleep_until(Time instant) override { timeline_.stall_until(instant); }
  bool keep_step() override;
  // Only a miss can take the core far beyond its quantum.
  std::uint64_t allowance() const override {
    return answered_ < quantum_ends_ ? std::numeric_limits<std::uint64_t>::max() : 0;
  }

  std::uint64_t retired() const override { return timeline_.retired(); }
  Time now() const override { return timeline_.now(); }
  std::uint64_t cycles() const override { return timeline_.cycles(); }

 private:
  class StallingPort;

  static Time end_of_quantum();
  // Stalls for an access, which is given the instant of its start and returns that of its answer.
  void stall_during(const auto& access);

  Timeline timeline_;
  std::shared_ptr<Port> instruction_port_;
  std::shared_ptr<Port> data_port_;
  Time quantum_ends_ = end_of_quantum();
  Time answered_ = 0;      // The latest access that stalled.
  Time written_back_ = 0;  // When every cbo so far will have completed.
};

}  // namespace memgrove::cpu
