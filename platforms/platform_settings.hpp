#pragma once

#include "bus/run_control.hpp"
#include "bus/timing.hpp"
#include "cache/cache_settings.hpp"
#include "cpu/core_settings.hpp"
#include "memory/memory_settings.hpp"
#include "os/process.hpp"
#include "platforms/leak_settings.hpp"
#include "platforms/trials/trial_settings.hpp"
#include "probes/tamper_settings.hpp"
#include "protection/design.hpp"
#include "trace/trace.hpp"
#include "traffic/traffic_settings.hpp"

namespace memgrove::platforms {

// Every parameter of the platform.
struct PlatformSettings {
  std::uint64_t seed = 1;
  bus::Timing timing = bus::Timing::lt;
  bus::RunWindows run;
  protection::ProtectionSettings protection;
  protection::EngineSettings engine;
  std::string device = "ddr4-2400";
  memory::MemorySettings memory;
  cpu::CoreSettings cpu;
  cache::CacheSettings l1i;
  cache::CacheSettings l1d;
  cache::CacheSettings l2{.size = mib, .ways = 16, .latency = 12};
  os::ProcessSettings os;
  traffic::TrafficSettings traffic;
  trace::TraceSettings trace;
  LeakSettings leak;
  AttackSettings attack;
  probes::TamperSettings tamper;
  CrashSettings crash;

  // The keys that `resolve` found automatic.
  std::vector<std::string> automatic;

  // They refer to this object.
  Parameters parameters();

  // Fills in what is automatic. Throws InputError for settings that do not go together.
  void resolve();

  // For what attacks the engine. Throws InputError if a fixed latency stands in for it.
  void require_real_engine() const;

  protection::Design design() const { return {protection, engine, seed}; }
};

}  // namespace memgrove::platforms
