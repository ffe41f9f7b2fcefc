// The benchmark's baseline for co-simulation: Verilated blocks on a free-running sc_clock, with
// nothing to do and no platform round them. A real co-simulation of that kind can only be slower.
//
// Usage: free_running PICOSECONDS HERTZ BLOCK...

#include <fmt/core.h>
#include <sysc/kernel/sc_dynamic_processes.h>

#include <systemc>

#include "rtl/verilated/clock_domain.hpp"

int sc_main(int argc, char** argv) {
  using namespace memgrove;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const Time period = cycles_to_time(1, std::stoull(words.at(1)));
  rtl::ClockDomain domain;
  for (std::size_t i = 2; i < words.size(); ++i) {
    domain.add(words[i], fmt::format("block{}", i));
  }

  sc_core::sc_clock clock("clock", sc_core::sc_time::from_value(period));
  sc_core::sc_spawn_options on_edge;
  on_edge.spawn_method();
  on_edge.set_sensitivity(&clock.posedge_event());
  sc_core::sc_spawn([&] { domain.clock(sc_core::sc_time_stamp().value(), period); }, "edge",
                    &on_edge);
  sc_core::sc_start(sc_core::sc_time::from_value(std::stoull(words.at(0))));
  return 0;
}
