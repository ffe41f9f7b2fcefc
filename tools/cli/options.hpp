#pragma once

#include <boost/program_options/options_description.hpp>

#include "cli/invocation.hpp"

namespace memgrove::cli {

// The options that a command takes. Those that need no checking are stored in `invocation`.
boost::program_options::options_description options_of(const Command& command,
                                                       Invocation& invocation);

}  // namespace memgrove::cli
