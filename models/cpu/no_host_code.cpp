// For hosts that have no translator.
#include "cpu/host_code.hpp"

namespace memgrove::cpu {

bool HostCode::is_available() {
  return false;
}

std::unique_ptr<HostCode> HostCode::make(const Guest& /*guest*/, std::size_t /*bytes*/) {
  return nullptr;
}

}  // namespace memgrove::cpu
