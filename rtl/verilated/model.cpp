#include "rtl/verilated/model.hpp"

#include <algorithm>
#include <bit>

#include "base/errors.hpp"

namespace memgrove::rtl {

static_assert(std::endian::native == std::endian::little, "ports are read as bytes");

Bytes Model::port(std::string_view name) const {
  const auto found = std::ranges::find(ports_, name, &Port::name);
  return found == ports_.end() ? Bytes{} : found->storage;
}

std::size_t Model::width(std::string_view name) const {
  const auto found = std::ranges::find(ports_, name, &Port::name);
  return found == ports_.end() ? 0 : found->bits;
}

void Model::evaluate() {
  try {
    run();
  } catch (const Stopped& stopped) {
    throw InputError("RTL block {} stopped: {}", block_, stopped.what());
  }
}

void Model::set_ports(std::vector<Port> ports) {
  ports_ = std::move(ports);
  if (width("clk_i") != 1 || width("rst_ni") != 1) {
    throw InputError("RTL block {} needs the one-bit ports clk_i and rst_ni", block_);
  }
  clock_ = port("clk_i").data();
  reset_ = port("rst_ni").data();
}

void Model::set_clock(bool high) {
  *clock_ = high ? 1 : 0;
  evaluate();
}

void Model::reset() {
  *reset_ = 0;
  set_clock(false);
  set_clock(true);
  *reset_ = 1;
  evaluate();
  skips_ = false;
  ++resets_;
}

}  // namespace memgrove::rtl
