// From a result, or a job's configuration, back to the command that gives it.
#pragma once

#include <boost/json/value.hpp>

#include "sweep/process.hpp"

namespace memgrove::sweep {

// For a POSIX shell, which then reads each word as it is here.
std::string shell_line(const Words& words);

// Adds the options that name its source, if it has one. They must come last.
void add_source(const boost::json::value& result, Words& words);
// The first directory that its program may see. Empty if there is none.
std::filesystem::path working_directory(const boost::json::value& result);

// A line for a shell. It needs no platform file, and sets only what differs from the defaults.
std::string command_line_of(const boost::json::value& result);

}  // namespace memgrove::sweep
