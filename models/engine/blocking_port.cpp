#include "engine/blocking_port.hpp"

#include "protection/failure.hpp"

namespace memgrove::engine {

void BlockingPort::read_line(const Transfer& part, Time at, Completion& arrived) {
  LineBytes line;
  arrived.include(transport(tlm::TLM_READ_COMMAND, line_of(part.address), line, at));
  part.read_from(line);
}

void BlockingPort::write_line(const Transfer& part, Time at, Completion& accepted) {
  const Time answered = transport(tlm::TLM_WRITE_COMMAND, part.address, part.data, at);
  writes_.put(part.address, answered);
  accepted.include(answered);
}

Time BlockingPort::transport(tlm::tlm_command command, Address address, ConstBytes data, Time at) {
  if (const Time* written = writes_.find(address)) {
    at = std::max(at, *written);
  }
  bus::prepare(payload_, command, address, data);
  const Time answered = bus::transport(memory, payload_, at);
  if (!payload_.is_response_ok()) {
    throw protection::Failure(protection::Failure::Kind::memory_error, address, {}, answered);
  }
  return answered;
}

}  // namespace memgrove::engine
