#include "protection/unprotected.hpp"

namespace memgrove::protection {

Task<Outcome> Unprotected::read(Transfer transfer, Time at, const EarlyRelease* /*release*/) {
  LineBytes line;
  Completion arrived;
  port_.read(Traffic::data, line_of(transfer.address), line, at, arrived);
  const Time done = co_await arrived;
  transfer.read_from(line);
  co_return Outcome{done, at, done, done};
}

Task<Outcome> Unprotected::write(Transfer transfer, Time at) {
  Completion accepted;
  if (transfer.enables.empty()) {
    port_.write(Traffic::data, transfer.address, transfer.data, at, accepted);
  } else {
    // A port writes runs of bytes, so a mask is merged here.
    LineBytes line;
    Completion arrived;
    port_.read(Traffic::data, line_of(transfer.address), line, at, arrived);
    at = co_await arrived;
    transfer.write_into(line);
    port_.write(Traffic::data, line_of(transfer.address), line, at, accepted);
  }
  const Time done = co_await accepted;
  co_return Outcome{at, at, at, done};
}

bool Unprotected::debug_access(const Transfer& transfer, bool is_write) {
  return is_write ? port_.poke(transfer.address, transfer.data)
                  : port_.peek(transfer.address, transfer.data);
}

InitialImage::Piece Unprotected::piece_at(Address address) {
  static constexpr LineBytes zeros{};
  return {line_of(address), zeros};
}

}  // namespace memgrove::protection
