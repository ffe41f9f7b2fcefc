#pragma once

#include <string>

#include "protection/modes/mode.hpp"

namespace memgrove::protection {

// A job as a line for `memgrove vectors`: its inputs as they were `before`, and its results
// `after`.
std::string vector_line(const Mode& mode, const CipherJob& before, const CipherJob& after);

// The `output` of a job that encrypts or decrypts.
std::vector<std::uint8_t> vector_output(const CipherJob& job);

}  // namespace memgrove::protection
