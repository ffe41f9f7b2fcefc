#pragma once

#include "base/units.hpp"
#include "sweep/folder.hpp"

namespace memgrove::sweep {

// Runs each prepared job as a process, and records its result or its failure. After Ctrl-C it
// returns at once. Throws std::system_error if the folder cannot be written.
void run_jobs(const Folder& folder, const std::vector<std::string>& jobs, unsigned at_once,
              Time time_limit);

}  // namespace memgrove::sweep
