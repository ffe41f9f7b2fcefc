#include <boost/json.hpp>
#include <cstring>
#include <fstream>
#include <iostream>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/vectors.hpp"
#include "platforms/results.hpp"

namespace memgrove::cli {

int vectors_command(const Invocation& invocation) {
  const platforms::PlatformSettings settings = invocation.configuration().resolved();
  boost::json::object result = platforms::result_header("vectors", settings);
  std::ifstream file;
  if (invocation.file != "-") {
    file.open(invocation.file, std::ios::binary);
    if (!file) {
      throw InputError("{}: {}", invocation.file, std::strerror(errno));
    }
  }

  boost::json::array& kept = result["vectors"].emplace_array();
  const auto emit = [&](const boost::json::object& vector) {
    fmt::print(invocation.listing(), "{}\n", boost::json::serialize(vector));
    if (!invocation.json_path.empty()) {
      kept.emplace_back(vector);
    }
  };
  try {
    compute_vectors(file.is_open() ? file : std::cin, invocation.file, emit, {settings.engine});
  } catch (const std::runtime_error& error) {
    if (!kept.empty()) {
      result["error"] = error.what();
      invocation.save(result);
    }
    throw;
  }
  invocation.save(result);
  return exit_success;
}

}  // namespace memgrove::cli
