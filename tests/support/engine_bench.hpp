#pragma once

#include "cache/cache.hpp"
#include "engine/engine.hpp"
#include "memory/first_touch.hpp"
#include "support/driver.hpp"
#include "support/protocol_checker.hpp"
#include "support/scripted_memory.hpp"

namespace memgrove::test {

// driver ─ [cache] ─ engine ─ first touch ─ memory
struct EngineBench : sc_core::sc_module {
  struct Options {
    bus::Timing timing = bus::Timing::at;
    MemoryScript memory{};
    DriverScript driver{};
    bool cached = false;
  };

  EngineBench(const sc_core::sc_module_name& name, const protection::Design& design,
              const Options& options)
      : sc_module(name),
        driver("driver", options.driver),
        above("above", options.driver.pooled ? ProtocolChecker::Payloads::managed
                                             : ProtocolChecker::Payloads::any),
        engine("engine", design, options.timing),
        image("image", engine.initial_image(), design.layout.total_bytes()),
        memory("memory", design.layout.total_bytes(), options.memory) {
    driver.script.timing = options.timing;
    if (options.cached) {
      cache.emplace("cache", cache::CacheSettings{}, gigahertz, design.layout.data_bytes());
      driver.socket.bind(cache->upstream);
      cache->downstream.bind(above.upstream);
    } else {
      driver.socket.bind(above.upstream);
    }
    above.downstream.bind(engine.upstream);
    engine.downstream.bind(below.upstream);
    below.downstream.bind(image.upstream);
    image.downstream.bind(memory.socket);
  }

  Driver driver;
  std::optional<cache::Cache> cache;
  ProtocolChecker above;
  engine::Engine engine;
  ProtocolChecker below{"below"};
  memory::FirstTouch image;
  ScriptedMemory memory;
};

}  // namespace memgrove::test
