// Two protection engines in one simulation, each between an initiator and a memory that know only
// TLM-2.0:  writer ─ engine ─ first touch ─ RAM
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "memory/first_touch.hpp"

namespace {

constexpr std::string_view secret = "a secret that the RAM must never see";
constexpr std::uint64_t address = 0x1000;

struct Ram : sc_core::sc_module {
  Ram(const sc_core::sc_module_name& name, std::size_t size) : sc_module(name), bytes(size) {
    socket.register_b_transport(this, &Ram::b_transport);
    socket.register_transport_dbg(this, &Ram::copy);
  }

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    copy(payload);
    delay += sc_core::sc_time(50, sc_core::SC_NS);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  unsigned copy(tlm::tlm_generic_payload& payload) {
    unsigned char* data = payload.get_data_ptr();
    const unsigned char* enables = payload.get_byte_enable_ptr();
    for (unsigned i = 0; i < payload.get_data_length(); ++i) {
      if (enables != nullptr && enables[i % payload.get_byte_enable_length()] == 0) {
        continue;
      }
      if (payload.is_write()) {
        bytes.at(payload.get_address() + i) = data[i];
      } else if (payload.is_read()) {
        data[i] = bytes.at(payload.get_address() + i);
      }
    }
    return payload.get_data_length();
  }

  tlm_utils::simple_target_socket<Ram> socket{"socket"};
  std::vector<unsigned char> bytes;
};

struct Writer : sc_core::sc_module {
  explicit Writer(const sc_core::sc_module_name& name) : sc_module(name) {}

  bool transfer(tlm::tlm_command command, std::string& text) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(text.data()));
    payload.set_data_length(text.size());
    payload.set_streaming_width(text.size());
    sc_core::sc_time delay;
    socket->b_transport(payload, delay);
    sc_core::wait(delay);
    return payload.is_response_ok();
  }

  tlm_utils::simple_initiator_socket<Writer> socket{"socket"};
};

memgrove::protection::Design design_of(const std::string& scheme, std::uint64_t seed) {
  return {{.scheme = scheme, .size = memgrove::mib}, {}, seed};
}

struct System : sc_core::sc_module {
  SC_HAS_PROCESS(System);

  System(const sc_core::sc_module_name& name, const memgrove::protection::Design& design)
      : sc_module(name),
        engine("engine", design),
        first_touch("first_touch", engine.initial_image(), design.layout.total_bytes()),
        ram("ram", design.layout.total_bytes()) {
    writer.socket.bind(engine.upstream);
    engine.downstream.bind(first_touch.upstream);
    first_touch.downstream.bind(ram.socket);
    SC_THREAD(run);
  }

  void run() {
    std::string text(secret);
    writer.transfer(tlm::TLM_WRITE_COMMAND, text);
    text.assign(secret.size(), ' ');
    writer.transfer(tlm::TLM_READ_COMMAND, text);
    std::cout << name() << " reads \"" << text << "\" at " << sc_core::sc_time_stamp() << '\n';

    const bool exposed = std::ranges::contains_subrange(ram.bytes, secret);
    ram.bytes[address] ^= 1;
    const bool accepted = writer.transfer(tlm::TLM_READ_COMMAND, text);
    std::cout << name() << (exposed ? " stores plaintext" : " stores ciphertext")
              << (accepted ? ", and accepts" : ", and refuses") << " a flipped bit\n";
  }

  Writer writer{"writer"};
  memgrove::engine::Engine engine;
  memgrove::memory::FirstTouch first_touch;
  Ram ram;
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  System elm("elm", design_of("elm2", 1));
  System meas("meas", design_of("meas-v2", 2));
  sc_core::sc_start();
  return 0;
}
