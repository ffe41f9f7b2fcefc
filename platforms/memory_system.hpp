#pragma once

#include <optional>

#include "engine/engine.hpp"
#include "memory/controller.hpp"
#include "memory/first_touch.hpp"
#include "probes/tampering.hpp"

namespace memgrove::platforms {

// engine ─ probe ─ first touch ─ controller
struct MemorySystem {
  enum class Probed { no, yes };

  MemorySystem(const protection::Design& design, const memory::MemorySettings& device,
               bus::Timing timing, Probed probed)
      : engine("engine", design, timing),
        controller("controller", device, design.layout.total_bytes(), design.layout.data_bytes(),
                   timing) {
    tlm::tlm_initiator_socket<>* last = &engine.downstream;
    if (probed == Probed::yes) {
      last->bind(probe.emplace("probe").upstream);
      last = &probe->downstream;
      tamperer.emplace(
          *probe, engine.design().layout,
          [this](std::uint64_t leaf) { return engine.scheme().fields_of(leaf); }, design.seed);
    }
    if (probe || design.definition.protects()) {
      first_touch.emplace("first_touch", engine.initial_image(), design.layout.total_bytes());
      last->bind(first_touch->upstream);
      last = &first_touch->downstream;
    }
    last->bind(controller.upstream);
  }

  engine::Engine engine;
  std::optional<probes::BusProbe> probe;
  std::optional<probes::Tamperer> tamperer;
  // Unprotected memory starts as zeros, which is what the controller holds.
  std::optional<memory::FirstTouch> first_touch;
  memory::Controller controller;
};

}  // namespace memgrove::platforms
