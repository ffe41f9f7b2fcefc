#pragma once

#include <string>
#include <vector>

namespace memgrove::test {

using Faults = std::vector<std::string>;

// Puts schemes of the catalogue through the checks that docs/schemes.md lists, and returns the
// first fault that each check found, as "SCHEME: CHECK: what happened".
//
// It elaborates SystemC, so a process can call it once.
Faults conformance_faults(const std::vector<std::string>& schemes);

}  // namespace memgrove::test
