#pragma once

#include "base/units.hpp"

namespace memgrove::probes {

struct Request {
  Address address;
  std::uint32_t length;
  bool is_write;
};

}  // namespace memgrove::probes
