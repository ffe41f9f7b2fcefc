#pragma once

#include "bus/foresight.hpp"
#include "engine/statistics.hpp"
#include "protection/cipher_units.hpp"
#include "protection/port.hpp"

namespace memgrove::engine {

// What both timing styles do alike for a scheme: they cut its accesses into a transaction for
// each line.
class MemoryPort : public protection::Port {
 public:
  using Traffic = protection::Traffic;
  using Completion = protection::Completion;

  MemoryPort(tlm::tlm_initiator_socket<>& socket, protection::CipherUnits& cipher_units)
      : memory(socket), units(cipher_units) {}

  void read(Traffic kind, Address address, Bytes data, Time at, Completion& arrived) final;
  void write(Traffic kind, Address address, ConstBytes data, Time at, Completion& accepted) final;
  std::optional<std::vector<Address>> touched_lines() final;
  bool peek(Address address, Bytes data) final;
  bool poke(Address address, ConstBytes data) final;

  // Tells memory of the lines that a request is most likely to need.
  void foresee(const protection::Layout& layout, Address address, bus::Foresight::When when);

  LineCounts lines;

 protected:
  // `part` lies within a line. A read fetches that whole line.
  virtual void read_line(const Transfer& part, Time at, Completion& arrived) = 0;
  virtual void write_line(const Transfer& part, Time at, Completion& accepted) = 0;
  // Whether an access to the line has yet to end.
  virtual bool in_flight(Address /*address*/) const { return false; }

  tlm::tlm_initiator_socket<>& memory;
  protection::CipherUnits& units;

 private:
  bool debug(tlm::tlm_command command, const Transfer& whole);

  bus::PayloadWith<bus::Foresight> foresight_;
};

}  // namespace memgrove::engine
