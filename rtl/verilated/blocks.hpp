// The RTL blocks that are linked into the program, by name.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "rtl/verilated/model.hpp"

class VerilatedContext;

namespace memgrove::rtl {

using ModelFactory = std::unique_ptr<Model> (*)(VerilatedContext& context, std::string_view block,
                                                const std::string& instance);

// The code that CMake generates for a block calls this before main. `kinds` is empty, or for a
// user's core the kinds that it provides, with commas between them. `mixed` names any variables
// that are partly registers and partly wires.
bool register_block(std::string_view name, ModelFactory factory, std::string_view kinds,
                    std::string_view mixed);

// In alphabetical order.
std::vector<std::string> block_names();

// Throws InputError if there is no such block.
ModelFactory find_block(std::string_view name);

// Throws InputError if the block's flip-flops cannot be told from its wires.
void check_registers(std::string_view name);

}  // namespace memgrove::rtl
