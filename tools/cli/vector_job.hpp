#pragma once

#include <boost/json/object.hpp>
#include <string_view>

#include "crypto/chain.hpp"
#include "protection/modes/modes.hpp"
#include "protection/settings.hpp"

namespace memgrove::cli {

// Where vectors are computed: in RTL as far as the engine's settings say, and else on the backend.
struct VectorBench {
  protection::EngineSettings engine{};
  crypto::Backend backend = crypto::best_backend();
};

// Throws InputError unless there is such a string.
std::string_view text_field(const boost::json::object& line, std::string_view name);

// Runs the job that a line describes, and fills in its results. Throws InputError for a bad field.
void compute_vector(boost::json::object& line, const protection::ModeDefinition& definition,
                    const VectorBench& bench);

// A mode over a cipher that has no core, and so no unit.
struct HostAlgorithm {
  std::string_view name;
  void (*run)(ConstBytes key, const crypto::Pass&);
  std::size_t tag_bytes;
};

std::span<const HostAlgorithm> host_algorithms();
void compute_vector(boost::json::object& line, const HostAlgorithm& algorithm);

}  // namespace memgrove::cli
