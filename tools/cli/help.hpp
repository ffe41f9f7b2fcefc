// The help and the man page, which say the same.
#pragma once

#include "cli/invocation.hpp"

namespace memgrove::cli {

void print_overview(std::FILE* to, std::span<const Command> commands);
void print_help(const Command& command);
// In roff.
void print_man_page(std::span<const Command> commands);

}  // namespace memgrove::cli
