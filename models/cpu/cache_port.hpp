#pragma once

#include <functional>

#include "bus/payload_pool.hpp"
#include "cpu/port.hpp"

namespace memgrove::cpu {

using Target = tlm::tlm_fw_transport_if<>;

// The lines that a first-level cache lets the core use, or a set that stays empty.
class OfferedLines {
 public:
  explicit OfferedLines(Target& target)
      : offer_(bus::request_lines(target)),
        lines_(offer_.lines != nullptr ? offer_.lines : &none_) {}
  OfferedLines(const OfferedLines&) = delete;
  OfferedLines& operator=(const OfferedLines&) = delete;

  bus::CachedLines* operator->() const { return lines_; }
  bus::CachedLines& operator*() const { return *lines_; }
  // May be null.
  bus::BlockingCache* blocking() const { return offer_.blocking; }

 private:
  bus::CachedLinesRequest offer_;
  bus::CachedLines none_{1, 1};
  bus::CachedLines* lines_;
};

// The way to a first-level cache. Hits need no transaction. Throws AccessError.
class CachePort : public Port {
 public:
  // Sends a payload, and makes the core wait for its answer.
  using Transport = std::function<void(bus::Payload&)>;

  CachePort(Target& target, Transport transport)
      : lines_(target), transport_(std::move(transport)) {}

  bus::CachedLines& lines() override { return *lines_; }
  Time maintain(Maintenance operation, Address address) override;
  void miss(const Transfer& part, bool is_write) override;

 protected:
  const OfferedLines& offered() const { return lines_; }

 private:
  using Transaction = bus::PayloadWith<bus::CacheMaintenance>;

  void send(Transaction& transaction);

  OfferedLines lines_;
  Transport transport_;
  bus::PayloadPool<Transaction> pool_;
};

}  // namespace memgrove::cpu
