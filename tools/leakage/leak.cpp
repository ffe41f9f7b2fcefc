#include "leakage/leak.hpp"

#include <boost/json.hpp>
#include <chrono>

#include "base/errors.hpp"
#include "leakage/core_campaign.hpp"
#include "leakage/key_audit.hpp"
#include "leakage/platform_campaign.hpp"
#include "leakage/template_attack.hpp"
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
  if (!design.definition.encrypts()) {
    throw InputError("protection.scheme: {} has no cipher to assess", design.settings.scheme);
  }
  const protection::Mode::Cores& cores = ciphers.mode(protection::Unit::leaf).cores;
  if (!cores.cipher) {
    throw InputError(
        "protection.scheme: the attacks on a whole engine need a block cipher, and {} has none{}",
        design.settings.scheme,
        cores.helper ? "; assess its core alone with --core " +
                           protection::select_core(*cores.helper, design.engine).name
                     : "");
  }
  return protection::select_core(*cores.cipher, design.engine);
}

// For each protection order up to the design's, and at least up to 3.
json::array template_results(const protection::Design& design, protection::CoreKind cipher,
                             std::uint64_t noise) {
  json::array results;
  const std::uint64_t highest = std::max<std::uint64_t>(3, std::ranges::max(design.settings.order));
  std::optional<std::uint64_t> writes = 0;
  for (unsigned order = 1; order <= highest; ++order) {
    writes = writes ? writes_to_learn_a_nibble(cipher, order, noise, design.seed) : std::nullopt;
    results.push_back(
        {{"order", order}, {"writes", writes ? json::value(*writes) : json::value()}});
  }
  return results;
}

Supervision exporting_to(Supervision supervision, const char* folder) {
  if (!supervision.export_to.empty()) {
    supervision.export_to /= folder;
  }
  return supervision;
}

}  // namespace

json::object assess_leakage(const platforms::PlatformSettings& settings, const std::string& core,
                            const Supervision& supervision) {
  const auto began = std::chrono::steady_clock::now();
  const protection::Design design = settings.design();
  const CoreDefinition& assessed = core.empty() ? cipher_core(design) : core_named(core);
  const json::object alone =
      assess_core(assessed, settings.leak, settings.seed, exporting_to(supervision, "core"));
  json::object result = platforms::result_header("leak", settings);
  result.insert({{"figures", "simulated"},
                 {"traces", alone.at("traces")},
                 {"max_t", alone.at("max_t")},
                 {"key_bytes_recovered", alone.at("key_bytes_recovered")},
                 {"key_bytes_modelled", alone.at("key_bytes_modelled")},
                 {"max_inputs_per_key", nullptr},
                 {"core", alone}});
  if (core.empty() && supervision.progress(0)) {
    const json::object platform =
        assess_platform(settings, assessed, exporting_to(supervision, "platform"));
    const json::object audit = audit_keys(design);
    for (const char* field : {"key_bytes_recovered", "key_bytes_modelled"}) {
      result[field] = platform.at(field);
    }
    result["max_inputs_per_key"] = audit.at("passive").as_array().back();
    result.insert({{"platform", platform}, {"audit", audit}});
    if (design.definition.tree == protection::Tree::key) {
      result["templates"] = template_results(design, assessed.kind, settings.leak.noise);
    }
  }
  result["interrupted"] = !supervision.progress(0);
  result["host_seconds"] = platforms::seconds_since(began);
  return result;
}

}  // namespace memgrove::leakage
