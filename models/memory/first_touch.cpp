#include "memory/first_touch.hpp"

#include <bit>

#include "bus/foresight.hpp"
#include "bus/touched_lines.hpp"

namespace memgrove::memory {

FirstTouch::FirstTouch(const sc_core::sc_module_name& name, InitialImage& image,
                       std::uint64_t image_bytes)
    : sc_module(name), image_(image), image_bytes_(image_bytes) {
  upstream.register_b_transport(this, &FirstTouch::b_transport);
  upstream.register_nb_transport_fw(this, &FirstTouch::nb_transport_fw);
  downstream.register_nb_transport_bw(this, &FirstTouch::nb_transport_bw);
  upstream.register_transport_dbg(this, &FirstTouch::transport_dbg);
}

void FirstTouch::b_transport(bus::Payload& payload, sc_core::sc_time& delay) {
  supply(payload);
  downstream->b_transport(payload, delay);
}

tlm::tlm_sync_enum FirstTouch::nb_transport_fw(bus::Payload& payload, tlm::tlm_phase& phase,
                                               sc_core::sc_time& delay) {
  if (phase == tlm::BEGIN_REQ) {
    supply(payload);
  }
  return downstream->nb_transport_fw(payload, phase, delay);
}

tlm::tlm_sync_enum FirstTouch::nb_transport_bw(bus::Payload& payload, tlm::tlm_phase& phase,
                                               sc_core::sc_time& delay) {
  return upstream->nb_transport_bw(payload, phase, delay);
}

unsigned FirstTouch::transport_dbg(bus::Payload& payload) {
  if (const auto* foresight = payload.get_extension<bus::Foresight>()) {
    for (const Address address : foresight->addresses) {
      supplied_.expect(address / run_bytes);
    }
  } else if (auto* asked = payload.get_extension<bus::TouchedLines>()) {
    asked->lines = lines_supplied();
  } else {
    supply(payload);
  }
  return downstream->transport_dbg(payload);
}

void FirstTouch::renew() {
  for (const std::uint64_t run : runs_supplied_) {
    supplied_[run] = 0;
  }
  runs_supplied_.clear();
}

std::vector<Address> FirstTouch::lines_supplied() const {
  std::vector<Address> lines;
  for (const std::uint64_t run : runs_supplied_) {
    for (std::uint64_t bits = supplied_.get(run); bits != 0; bits &= bits - 1) {
      lines.push_back(run * run_bytes + std::countr_zero(bits) * line_bytes);
    }
  }
  return lines;
}

// Inline for speed: every access comes through here, and few find a line to supply.
inline void FirstTouch::supply(const bus::Payload& payload) {
  const Transfer whole = bus::debug_transfer_of(payload, image_bytes_);
  const Address end = whole.address + whole.data.size();
  for (Address at = whole.address; at < end; at = (at | (line_bytes - 1)) + 1) {
    if ((supplied_.get(at / run_bytes) & bit_of(at)) == 0) {
      supply_line(at);
    }
  }
}

void FirstTouch::supply_line(Address address) {
  const InitialImage::Piece piece = image_.piece_at(address);
  for (Address at = piece.address; at < piece.address + piece.bytes.size(); at += line_bytes) {
    SparseTable::Value& run = supplied_[at / run_bytes];
    if (run == 0) {
      runs_supplied_.push_back(at / run_bytes);
    }
    run |= bit_of(at);
  }
  bus::prepare(piece_payload_, tlm::TLM_WRITE_COMMAND, piece.address, piece.bytes);
  if (downstream->transport_dbg(piece_payload_) != piece.bytes.size()) {
    SC_REPORT_ERROR(name(), "the memory is too small for the image, or takes no debug writes");
  }
}

}  // namespace memgrove::memory
