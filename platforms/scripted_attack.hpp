#pragma once

#include <boost/json/object.hpp>

#include "platforms/memory_system.hpp"

namespace memgrove::platforms {

// Carries out a platform's `tamper` during a run: just before the first access to memory from its
// instant on. Whatever is cached stays so.
class ScriptedAttack {
 public:
  // The memory system is probed. Throws InputError.
  ScriptedAttack(const probes::TamperSettings& script, MemorySystem& memory)
      : script_(script), memory_(memory), target_(memory.tamperer->target_of(script)) {
    memory.probe->watcher = [this](const bus::Payload& /*payload*/, Time at) { advance_to(at); };
  }
  ScriptedAttack(const ScriptedAttack&) = delete;
  ScriptedAttack& operator=(const ScriptedAttack&) = delete;

  boost::json::object result() const {
    return {{"struck_ns", struck_ ? boost::json::value(to_nanoseconds(*struck_)) : nullptr},
            {"altered_bytes", altered_bytes_}};
  }

 private:
  void advance_to(Time at) {
    if (at >= script_.since && !std::exchange(recording_, true)) {
      memory_.probe->record();
    }
    if (at >= script_.at && !struck_) {
      struck_ = at;
      probes::Tamperer& tamperer = *memory_.tamperer;
      altered_bytes_ = tamperer.strike(tamperer.plan(probes::Attack::named(script_.kind), target_));
      memory_.probe->stop_recording();
    }
  }

  const probes::TamperSettings& script_;
  MemorySystem& memory_;
  probes::Tamperer::Target target_;
  bool recording_ = false;
  std::optional<Time> struck_;
  std::uint64_t altered_bytes_ = 0;
};

}  // namespace memgrove::platforms
