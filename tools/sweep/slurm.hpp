#pragma once

#include "sweep/folder.hpp"

namespace memgrove::sweep {

// Submits job arrays that run the folder's missing jobs, `at_once` at a time, and returns Slurm's
// numbers for them. The jobs have been prepared. Throws std::runtime_error.
std::vector<std::string> submit_to_slurm(const Folder& folder, const boost::json::object& manifest,
                                         unsigned at_once);

}  // namespace memgrove::sweep
