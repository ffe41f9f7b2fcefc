#include "platforms/platform_settings.hpp"

#include "base/errors.hpp"
#include "platforms/data_files.hpp"
#include "protection/inventory.hpp"
#include "rtl/cosim/verilated_units.hpp"

namespace memgrove::platforms {

Parameters PlatformSettings::parameters() {
  // Many JSON readers hold numbers as doubles, and must be able to repeat a run.
  constexpr std::uint64_t largest_seed = std::uint64_t{1} << 53;
  static const std::vector<std::string> device_names = names_of(devices());

  Parameters all;
  all.declare(
      "seed", seed, Range::count(0, largest_seed),
      "Source of every key and random choice. The same seed and input give the same result.");
  all.declare("timing", timing, {"lt", "at"},
              "Loosely timed, with a core that blocks on misses, or approximately timed.");
  run.declare(all);
  protection.declare(all);
  engine.declare(all);
  all.declare(
      "memory.device", device, device_names,
      "Sets every other memory parameter to that device's. Those set beside it then apply.");
  memory.declare(all);
  cpu.declare(all);
  l1i.declare(all, "l1i");
  l1d.declare(all, "l1d");
  l2.declare(all, "l2");
  os.declare(all);
  traffic.declare(all);
  trace.declare(all);
  leak.declare(all);
  attack.declare(all);
  tamper.declare(all);
  crash.declare(all);
  return all;
}

void PlatformSettings::resolve() {
  const Parameters declared = parameters();
  for (const Parameter& parameter : declared.all()) {
    if (parameter.text() == "auto") {
      automatic.push_back(parameter.key);
    }
  }
  l1i.check("l1i");
  l1d.check("l1d");
  l2.check("l2");
  memory.check();
  crash.resolve();
  if (tamper.is_set()) {
    require_real_engine();
  }
  traffic.resolve(memory.clock);
  engine.log_line_time = engine.log_line_time.value_or(memory.line_time());
  if (engine.lockstep == protection::Lockstep::on &&
      engine.rtl == protection::EngineSettings().rtl) {
    throw InputError("engine.lockstep: there is no RTL to compare; set engine.rtl");
  }
  engine.rtl_provider = std::make_shared<rtl::VerilatedUnits>(seed);
  const protection::Design resolved = design();
  if (engine.masking != protection::CoreMasking::none) {
    // It refuses a masking that one of the design's ciphers lacks.
    const protection::Inventory cores(resolved);
  }
  protection = resolved.settings;
  engine = resolved.engine;
}

void PlatformSettings::require_real_engine() const {
  if (engine.method != protection::Method::real) {
    throw InputError("engine.method: a fixed latency protects nothing, so there is nothing to try");
  }
}

}  // namespace memgrove::platforms
