#pragma once

#include "bus/cache_maintenance.hpp"
#include "bus/cached_lines.hpp"

namespace memgrove::cpu {

using Maintenance = bus::CacheMaintenance::Operation;

// A way to memory on which each call ends before the next begins. Addresses are physical.
class Port {
 public:
  virtual ~Port() = default;

  // The lines that the caller may use without a call.
  virtual bus::CachedLines& lines() = 0;

  void read(Address address, Bytes data) { access({address, data}, false); }
  void write(Address address, ConstBytes data) {
    access({address, {const_cast<std::uint8_t*>(data.data()), data.size()}}, true);
  }

  // Returns when the order will have completed.
  virtual Time maintain(Maintenance operation, Address address) = 0;

  // `part` lies within a line that is not among lines().
  virtual void miss(const Transfer& part, bool is_write) = 0;

 private:
  void access(const Transfer& transfer, bool is_write) {
    transfer.for_each_block(line_bytes, [&](const Transfer& part) {
      std::uint8_t* cached = lines().hit(part.address, is_write);
      if (cached == nullptr) {
        miss(part, is_write);
      } else if (is_write) {
        std::ranges::copy(part.data, cached);
      } else {
        std::copy_n(cached, part.data.size(), part.data.begin());
      }
    });
  }
};

}  // namespace memgrove::cpu
