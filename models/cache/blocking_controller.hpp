#pragma once

#include <vector>

#include "base/slot_pool.hpp"
#include "cache/operations.hpp"
#include "cache/prefetcher.hpp"

namespace memgrove::cache {

// The loosely timed style: one access at a time, carried out within its call.
class BlockingController final : public bus::BlockingCache {
 public:
  BlockingController(const CacheSettings& settings, std::uint64_t clock_hertz,
                     std::uint64_t memory_bytes, Contents& contents,
                     tlm::tlm_initiator_socket<>& downstream);

  void b_transport(bus::Payload& payload, sc_core::sc_time& delay);
  Time hit_latency() const override { return latency_; }
  tlm::tlm_response_status miss(const Transfer& part, bool is_write, Time& at) override;

  // Once the sockets are bound. If a loosely timed cache is below, its hits need no transaction.
  void look_below();

 private:
  // An entry of the write buffer. Its data is already below.
  struct WriteBack {
    LineNumber line = 0;
    Time acknowledged = 0;
  };

  // Each of these advances `at` to when the initiator may go on.
  void access(const Transfer& part, bool is_write, Time& at);
  void serve_miss(const Transfer& part, bool is_write, Time& at);
  void fill(LineNumber line, bool fetch, Time& at);
  void write_back(Slot slot, Time& at);
  void maintain(Address address, bus::CacheMaintenance& order, Time& at);
  void maintain_slot(Slot slot, Operation operation, Time& at);

  void prefetch_after(LineNumber used, Time at);
  WriteBack& first_free_entry();
  // These do nothing once the current transaction has failed.
  Time move_line(LineNumber line, Line& data, bool is_write, Time at);
  Time send(bus::Payload& payload, Time at);

  Contents& contents_;
  tlm::tlm_initiator_socket<>& downstream_;
  Time latency_;
  std::uint64_t memory_bytes_;
  std::vector<WriteBack> write_buffer_;
  Prefetcher prefetcher_;
  SlotPool prefetches_;
  std::vector<Time> prefetch_arrival_;  // By slot. Empty with no prefetcher.
  bus::CachedLines* lines_below_ = nullptr;
  Time latency_below_ = 0;
  bus::Payload line_payload_;
  bus::PayloadWith<bus::CacheMaintenance> maintenance_payload_;
  // The first error from below in the current transaction.
  tlm::tlm_response_status status_ = tlm::TLM_OK_RESPONSE;
};

}  // namespace memgrove::cache
