#pragma once

#include "bus/extension.hpp"

namespace memgrove::bus {

// Turns a TLM_IGNORE_COMMAND into an order to the caches. The annotated delay tells when the
// caches took it; `completed` tells when memory had acknowledged what they wrote.
struct CacheMaintenance : Extension<CacheMaintenance> {
  enum class Operation {
    clean,           // Write the addressed line to memory if it is dirty, through every level.
    flush,           // The same, and drop it from every level.
    clean_all,       // Write the first cache's dirty lines to the next level.
    invalidate_all,  // The same, and drop all its lines.
  };

  Operation operation = Operation::clean;
  Time completed = 0;
};

inline void prepare_order(PayloadWith<CacheMaintenance>& payload,
                          CacheMaintenance::Operation operation, Address address) {
  prepare(payload, tlm::TLM_IGNORE_COMMAND, address, {});
  payload.extension.operation = operation;
  payload.extension.completed = 0;
}

}  // namespace memgrove::bus
