#include "leakage/leak.hpp"

#include <boost/json.hpp>
#include <chrono>

#include "base/errors.hpp"
#include "leakage/core_campaign.hpp"
#include "platforms/results.hpp"
#include "protection/ciphers.hpp"

namespace memgrove::leakage {
namespace {

namespace json = boost::json;
using protection::CoreDefinition;

const CoreDefinition& core_named(const std::string& name) {
  std::vector<std::string> names;
  for (const CoreDefinition& core : protection::core_catalogue()) {
    if (names.emplace_back(core.name) == name) {
      return core;
    }
  }
  for (const protection::UserCore& core : protection::user_cores()) {
    if (names.emplace_back(core.name) == name) {
      return protection::select_core(core.kinds.front(), {.core = name});
    }
  }
  throw InputError("--core: there is no core \"{:.60}\"; the nearest is {}", name,
                   nearest_name(name, names));
}

// The one that enciphers leaves.
const CoreDefinition& cipher_core(const protection::Design& design) {
  const protection::Ciphers ciphers(design);
  if (!ciphers.has(protection::Unit::leaf)) {
    throw InputError("protection.scheme: {} has no cipher to assess", design.settings.scheme);
  }
  return protection::select_core(*ciphers.mode(protection::Unit::leaf).cores.cipher, design.engine);
}

}  // namespace

json::object assess_leakage(const platforms::PlatformSettings& settings, const std::string& core,
                            const Supervision& supervision) {
  const auto began = std::chrono::steady_clock::now();
  const json::object alone =
      assess_core(core.empty() ? cipher_core(settings.design()) : core_named(core), settings.leak,
                  settings.seed, supervision);
  json::object result = platforms::result_header("leak", settings);
  result.insert({{"figures", "simulated"},
                 {"traces", alone.at("traces")},
                 {"max_t", alone.at("max_t")},
                 {"key_bytes_recovered", alone.at("key_bytes_recovered")},
                 {"max_inputs_per_key", nullptr},
                 {"core", alone}});
  result["host_seconds"] =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return result;
}

}  // namespace memgrove::leakage
