#pragma once

#include <tlm_utils/passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "bus/tlm.hpp"

namespace memgrove::probes {

// Sits on the memory bus and adds no time. It sees every transaction, and can read and alter
// memory at will. It knows nothing of what is on chip. Transactions lie within a line.
class BusProbe : public sc_core::sc_module {
 public:
  tlm_utils::passthrough_target_socket<BusProbe> upstream{"upstream"};
  tlm_utils::simple_initiator_socket<BusProbe> downstream{"downstream"};

  explicit BusProbe(const sc_core::sc_module_name& name);

  // If set, hears of each request, with its instant, before memory does.
  std::function<void(const bus::Payload&, Time)> watcher;

  std::vector<std::uint8_t> read(Address address, std::size_t length);
  void write(Address address, ConstBytes data);

  // From now on, keeps what each line held before it was next written.
  void record();
  void stop_recording() { recording_ = false; }
  const std::map<Address, LineBytes>& recorded() const { return recorded_; }
  // What memory held when `record` was called.
  std::vector<std::uint8_t> recall(Address address, std::size_t length);

  // A write that memory has been offered and has not accepted is lost. The protocol cannot take a
  // request back, so its line is restored once it has been accepted.
  void cut_power();

 private:
  void b_transport(bus::Payload& payload, sc_core::sc_time& delay);
  tlm::tlm_sync_enum nb_transport_fw(bus::Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay);
  tlm::tlm_sync_enum nb_transport_bw(bus::Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay);
  unsigned transport_dbg(bus::Payload& payload) { return downstream->transport_dbg(payload); }

  void notice(const bus::Payload& payload, Time at);
  void debug(tlm::tlm_command command, Address address, ConstBytes data);

  bool recording_ = false;
  std::map<Address, LineBytes> recorded_;
  const bus::Payload* offered_ = nullptr;
  // What the offered write would replace, if it is to be lost.
  std::optional<std::vector<std::uint8_t>> kept_;
};

}  // namespace memgrove::probes
