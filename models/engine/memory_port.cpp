#include "engine/memory_port.hpp"

#include "bus/touched_lines.hpp"

namespace memgrove::engine {
namespace {

Transfer outgoing(Address address, ConstBytes data) {
  return {address, {const_cast<std::uint8_t*>(data.data()), data.size()}};
}

}  // namespace

void MemoryPort::read(Traffic kind, Address address, Bytes data, Time at, Completion& arrived) {
  Transfer{address, data}.for_each_block(line_bytes, [&](const Transfer& part) {
    ++lines.read[static_cast<std::size_t>(kind)];
    read_line(part, at, arrived);
  });
}

void MemoryPort::write(Traffic kind, Address address, ConstBytes data, Time at,
                       Completion& accepted) {
  outgoing(address, data).for_each_block(line_bytes, [&](const Transfer& part) {
    ++lines.written[static_cast<std::size_t>(kind)];
    write_line(part, at, accepted);
  });
}

void MemoryPort::foresee(const protection::Layout& layout, Address address,
                         bus::Foresight::When when) {
  if (layout.depth() == 0) {
    return;
  }
  const std::uint64_t leaf = layout.leaf_at(address);
  const auto node_above = [&](unsigned levels) {
    levels = std::min(levels, layout.depth());
    return layout.address_of(layout.depth() - levels, layout.ancestor(leaf, levels));
  };
  const std::array addresses{address, layout.trailer_of(leaf), node_above(1), node_above(2),
                             node_above(3)};
  foresight_.extension.addresses = addresses;
  foresight_.extension.when = when;
  memory->transport_dbg(foresight_);
}

std::optional<std::vector<Address>> MemoryPort::touched_lines() {
  bus::PayloadWith<bus::TouchedLines> question;
  memory->transport_dbg(question);
  return std::move(question.extension.lines);
}

bool MemoryPort::peek(Address address, Bytes data) {
  return debug(tlm::TLM_READ_COMMAND, {address, data});
}

bool MemoryPort::poke(Address address, ConstBytes data) {
  return debug(tlm::TLM_WRITE_COMMAND, outgoing(address, data));
}

bool MemoryPort::debug(tlm::tlm_command command, const Transfer& whole) {
  bool at_rest = true;
  whole.for_each_block(
      line_bytes, [&](const Transfer& part) { at_rest = at_rest && !in_flight(part.address); });
  bus::Payload payload;
  bus::prepare(payload, command, whole.address, whole.data);
  return at_rest && memory->transport_dbg(payload) == whole.data.size();
}

}  // namespace memgrove::engine
