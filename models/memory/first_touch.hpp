#pragma once

#include <tlm_utils/passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <deque>
#include <vector>

#include "base/initial_image.hpp"
#include "base/sparse_table.hpp"
#include "bus/tlm.hpp"

namespace memgrove::memory {

// Stands in front of any memory that takes debug writes, and makes it seem to have held an image
// from the start: just before a line is first accessed, it is written there, in no time.
class FirstTouch : public sc_core::sc_module {
 public:
  tlm_utils::passthrough_target_socket<FirstTouch> upstream{"upstream"};
  tlm_utils::simple_initiator_socket<FirstTouch> downstream{"downstream"};

  FirstTouch(const sc_core::sc_module_name& name, InitialImage& image, std::uint64_t image_bytes);

  // Makes memory hold the image again.
  void renew();

 private:
  static constexpr std::uint64_t run_bytes = 32 * line_bytes;

  void b_transport(bus::Payload& payload, sc_core::sc_time& delay);
  tlm::tlm_sync_enum nb_transport_fw(bus::Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay);
  tlm::tlm_sync_enum nb_transport_bw(bus::Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay);
  unsigned transport_dbg(bus::Payload& payload);

  void supply(const bus::Payload& payload);
  void supply_line(Address address);
  std::vector<Address> lines_supplied() const;
  static SparseTable::Value bit_of(Address address) {
    return SparseTable::Value{1} << address % run_bytes / line_bytes;
  }

  InitialImage& image_;
  std::uint64_t image_bytes_;
  // A bit for each line, by run of 32 lines.
  SparseTable supplied_{4 * gib / run_bytes};
  std::deque<std::uint64_t> runs_supplied_;
  bus::Payload piece_payload_;
};

}  // namespace memgrove::memory
