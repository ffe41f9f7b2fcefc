#pragma once

#include <boost/json/object.hpp>
#include <functional>
#include <istream>
#include <string>

#include "cli/vector_job.hpp"

namespace memgrove::cli {

// Reads test vectors as JSON Lines and emits each with its `output` and `tag` computed. A bad line
// throws InputError at once. Lines of an unknown algorithm are skipped, and one InputError at the
// end names them. docs/cryptography.md gives the format.
void compute_vectors(std::istream& in, const std::string& file_name,
                     const std::function<void(const boost::json::object&)>& emit,
                     const VectorBench& bench);

}  // namespace memgrove::cli
