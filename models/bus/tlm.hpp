// TLM-2.0 as the models use it. SystemC's time resolution must be its default, 1 ps.
#pragma once

#include <algorithm>
#include <systemc>
#include <tlm>

#include "base/transfer.hpp"
#include "base/units.hpp"

namespace memgrove::bus {

using Payload = tlm::tlm_generic_payload;

// As sc_time_stamp, but without a call into the shared library.
inline Time now() {
  return sc_core::sc_get_curr_simcontext()->time_stamp().value();
}

// The instant that an annotated delay stands for, and the reverse.
inline Time instant_of(const sc_core::sc_time& delay) {
  return now() + delay.value();
}

inline sc_core::sc_time delay_until(Time instant) {
  const Time current = now();
  return sc_core::sc_time::from_value(std::max(instant, current) - current);
}

inline Bytes data_of(const Payload& payload) {
  return {payload.get_data_ptr(), payload.get_data_length()};
}

inline Transfer transfer_of(const Payload& payload) {
  const std::uint8_t* enables = payload.get_byte_enable_ptr();
  return {payload.get_address(),
          data_of(payload),
          {enables, enables == nullptr ? 0 : payload.get_byte_enable_length()}};
}

// Makes a payload ready for a plain read or write of `data`.
inline void prepare(Payload& payload, tlm::tlm_command command, Address address, ConstBytes data) {
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(const_cast<std::uint8_t*>(data.data()));
  payload.set_data_length(static_cast<unsigned>(data.size()));
  payload.set_streaming_width(static_cast<unsigned>(data.size()));
  payload.set_byte_enable_ptr(nullptr);
  payload.set_byte_enable_length(0);
  payload.set_dmi_allowed(false);
  payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
}

// Sends a payload at the instant `at` and returns the instant of its answer.
template <typename Socket>
Time transport(Socket& socket, Payload& payload, Time at) {
  sc_core::sc_time delay = delay_until(at);
  socket->b_transport(payload, delay);
  return instant_of(delay);
}

// The part of a debug access that lies below `capacity`. Debug accesses have no byte enables.
inline Transfer debug_transfer_of(const Payload& payload, std::uint64_t capacity) {
  const std::uint64_t room = capacity - std::min<Address>(capacity, payload.get_address());
  const bool moves_data = payload.is_read() || payload.is_write();
  const std::uint64_t length = std::min<std::uint64_t>(room, payload.get_data_length());
  return {payload.get_address(), data_of(payload).first(moves_data ? length : 0)};
}

// Sets the response status, and tells whether there is a read or a write to carry out.
inline bool accept(Payload& payload, std::uint64_t capacity) {
  const std::uint64_t length = payload.get_data_length();
  if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    return false;
  }
  if (length > capacity || payload.get_address() > capacity - length) {
    payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  } else if (length == 0 || payload.get_streaming_width() < length) {
    payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  } else if (payload.get_byte_enable_ptr() != nullptr && payload.get_byte_enable_length() == 0) {
    payload.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  } else {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
  return payload.is_response_ok();
}

}  // namespace memgrove::bus
