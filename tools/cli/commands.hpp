// Each returns the exit status, or throws InputError.
#pragma once

#include "cli/invocation.hpp"

namespace memgrove::cli {

int run_command(const Invocation& invocation);
int compare_command(const Invocation& invocation);
int cost_command(const Invocation& invocation);
int attack_command(const Invocation& invocation);
int crash_command(const Invocation& invocation);
int leak_command(const Invocation& invocation);
int sweep_command(const Invocation& invocation);
int report_command(const Invocation& invocation);
int vectors_command(const Invocation& invocation);
int conform_command(const Invocation& invocation);
int list_command(const Invocation& invocation);

}  // namespace memgrove::cli
