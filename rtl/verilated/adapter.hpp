// Makes a Model of a class that Verilator wrote. Only generated code includes this.
#pragma once

#include <verilated.h>

#include "rtl/verilated/blocks.hpp"

namespace memgrove::rtl {

template <typename Storage>
Port port_of(std::string_view name, std::size_t bits, Storage& storage) {
  return {name, bits, {reinterpret_cast<std::uint8_t*>(&storage), sizeof storage}};
}

template <typename Top, std::vector<Port> (*ListPorts)(Top&)>
class Adapter final : public Model {
 public:
  Adapter(VerilatedContext& context, std::string_view block, const std::string& instance)
      : Model(block), context_(context), top_(&context, instance.c_str()) {
    set_ports(ListPorts(top_));
  }

  ~Adapter() override { Verilated::threadContextp(&context_); }

 private:
  void run() override {
    // System tasks find their context through the thread, which last saw any domain's.
    Verilated::threadContextp(&context_);
    top_.eval();
  }

  void trace(VerilatedFstC& file) override { top_.trace(&file, all_levels); }

  static constexpr int all_levels = 99;

  VerilatedContext& context_;
  Top top_;
};

template <typename Top, std::vector<Port> (*ListPorts)(Top&)>
std::unique_ptr<Model> make_adapter(VerilatedContext& context, std::string_view block,
                                    const std::string& instance) {
  Verilated::threadContextp(&context);
  return std::make_unique<Adapter<Top, ListPorts>>(context, block, instance);
}

}  // namespace memgrove::rtl
