#include "cpu/core_settings.hpp"

namespace memgrove::cpu {

void CoreSettings::declare(Parameters& parameters) {
  parameters.declare("cpu.clock", clock, Range::frequency(megahertz, 100 * gigahertz),
                     "Clock of the core and its caches.");
  parameters.declare("cpu.width", width, Range::count(1, 16, "instructions"),
                     "AT only: instructions that enter the window in a cycle.");
  parameters.declare("cpu.window", window, Range::count(1, largest_window, "instructions"),
                     "AT only: instructions in flight. With 1, a load that misses stops the core.");
  parameters.declare("cpu.store_buffer", store_buffer, Range::count(0, 1024, "stores"),
                     "AT only: stores and cbo that may leave the window before L1D has done them.");
  parameters.declare("cpu.execution", execution, {"translated", "interpreted"},
                     "How the host runs a program. The results are the same. A host other than "
                     "x86-64 with FMA and BMI2 always interprets.");
}

}  // namespace memgrove::cpu
