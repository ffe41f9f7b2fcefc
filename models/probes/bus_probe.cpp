#include "probes/bus_probe.hpp"

#include <utility>

namespace memgrove::probes {

BusProbe::BusProbe(const sc_core::sc_module_name& name) : sc_module(name) {
  upstream.register_b_transport(this, &BusProbe::b_transport);
  upstream.register_nb_transport_fw(this, &BusProbe::nb_transport_fw);
  downstream.register_nb_transport_bw(this, &BusProbe::nb_transport_bw);
  upstream.register_transport_dbg(this, &BusProbe::transport_dbg);
}

std::vector<std::uint8_t> BusProbe::read(Address address, std::size_t length) {
  std::vector<std::uint8_t> data(length);
  debug(tlm::TLM_READ_COMMAND, address, data);
  return data;
}

void BusProbe::write(Address address, ConstBytes data) {
  debug(tlm::TLM_WRITE_COMMAND, address, data);
}

void BusProbe::debug(tlm::tlm_command command, Address address, ConstBytes data) {
  bus::Payload payload;
  bus::prepare(payload, command, address, data);
  if (downstream->transport_dbg(payload) != data.size()) {
    SC_REPORT_ERROR(name(), "the memory takes no debug accesses");
  }
}

void BusProbe::record() {
  recording_ = true;
  recorded_.clear();
}

std::vector<std::uint8_t> BusProbe::recall(Address address, std::size_t length) {
  std::vector<std::uint8_t> data = read(address, length);
  Transfer{address, data}.for_each_block(line_bytes, [this](const Transfer& part) {
    if (const auto old = recorded_.find(line_of(part.address)); old != recorded_.end()) {
      part.read_from(old->second);
    }
  });
  return data;
}

void BusProbe::cut_power() {
  if (offered_ != nullptr && offered_->is_write()) {
    kept_ = read(offered_->get_address(), offered_->get_data_length());
  }
}

void BusProbe::notice(const bus::Payload& payload, Time at) {
  if (watcher) {
    watcher(payload, at);
  }
  if (recording_ && payload.is_write()) {
    const Address line = line_of(payload.get_address());
    if (const auto [old, is_first] = recorded_.try_emplace(line); is_first) {
      debug(tlm::TLM_READ_COMMAND, line, old->second);
    }
  }
}

void BusProbe::b_transport(bus::Payload& payload, sc_core::sc_time& delay) {
  notice(payload, bus::instant_of(delay));
  downstream->b_transport(payload, delay);
}

tlm::tlm_sync_enum BusProbe::nb_transport_fw(bus::Payload& payload, tlm::tlm_phase& phase,
                                             sc_core::sc_time& delay) {
  if (phase != tlm::BEGIN_REQ) {
    return downstream->nb_transport_fw(payload, phase, delay);
  }
  notice(payload, bus::instant_of(delay));
  const tlm::tlm_sync_enum answer = downstream->nb_transport_fw(payload, phase, delay);
  offered_ = answer == tlm::TLM_ACCEPTED ? &payload : nullptr;
  return answer;
}

tlm::tlm_sync_enum BusProbe::nb_transport_bw(bus::Payload& payload, tlm::tlm_phase& phase,
                                             sc_core::sc_time& delay) {
  if (&payload == offered_) {
    offered_ = nullptr;
    if (kept_) {
      write(payload.get_address(), *std::exchange(kept_, std::nullopt));
    }
  }
  return upstream->nb_transport_bw(payload, phase, delay);
}

}  // namespace memgrove::probes
