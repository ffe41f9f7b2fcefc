#pragma once

#include <functional>
#include <optional>

#include "engine/memory_port.hpp"
#include "protection/failure.hpp"

namespace memgrove::engine {

// The inside of an engine: a scheme, its units, and the account of what it has served. A subclass
// takes requests in one timing style.
class Server {
 public:
  virtual ~Server() = default;

  virtual MemoryPort& port() = 0;

  // As Engine describes them.
  void flush_metadata();
  std::optional<Time> restart();
  std::optional<protection::Repair> repair();
  void renew();

  const protection::Design design;
  const protection::Ciphers ciphers;
  protection::CipherUnits units;
  std::unique_ptr<protection::Scheme> scheme;
  RequestStatistics requests;
  std::optional<protection::Failure> failure;
  // If set, hears of each request that has completed.
  std::function<void(const RequestRecord&)> observer;

 protected:
  explicit Server(protection::Design wanted)
      : design(std::move(wanted)), ciphers(design), units(design, ciphers) {}

  // Sets the response status, and returns a record if there is anything to do.
  std::optional<RequestRecord> receive(bus::Payload& payload, Time arrival) {
    if (!bus::accept(payload, design.layout.data_bytes())) {
      return std::nullopt;
    }
    if (failure) {
      payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
      return std::nullopt;
    }
    const RequestRecord record{payload.get_address(), payload.get_data_length(), payload.is_write(),
                               arrival};
    ++requests.of(record).received;
    port().foresee(design.layout, record.address, bus::Foresight::When::next);
    return record;
  }

  void complete(const RequestRecord& record) {
    RequestStatistics::Direction& direction = requests.of(record);
    ++direction.completed;
    direction.latency += record.latency;
    direction.latencies.add(record.latency.total());
    if (observer) {
      observer(record);
    }
  }

  virtual void fail(const protection::Failure& failed) { failure = failed; }

  std::uint64_t leaf_bytes() const { return design.layout.leaves().node_bytes; }
  bool releases_early() const { return design.engine.release == protection::Release::early; }

 private:
  // Destroys the tasks that a failure has stopped. Nothing is left to happen.
  virtual void forget_requests() {}
  void drop_work();
  // Waits until a task that belongs to no request has ended, and returns when; or has failed.
  std::optional<Time> carry_out(protection::Task<Time> task);
};

}  // namespace memgrove::engine
