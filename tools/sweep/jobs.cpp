#include "sweep/jobs.hpp"

#include <boost/json/serialize.hpp>

#include "platforms/results.hpp"
#include "sweep/files.hpp"

namespace memgrove::sweep {

namespace fs = std::filesystem;
namespace json = boost::json;
using platforms::PlatformSettings;
using platforms::Source;

// Leaves out what the command does not read, so that more points share the job.
std::string Jobs::add(const std::string& command, PlatformSettings settings, const Source* source) {
  settings.attack = command == "attack" ? settings.attack : platforms::AttackSettings();
  settings.crash = command == "crash" ? settings.crash : platforms::CrashSettings();
  settings.leak = command == "leak" ? settings.leak : platforms::LeakSettings();
  settings.seed = command == "cost" ? 1 : settings.seed;
  if (command != "run") {
    settings.traffic = {};
    settings.run = {};
    source = nullptr;
  }
  settings.resolve();
  json::object configuration = platforms::result_header(command, settings, source);
  configuration["build"] = build_digest();
  configuration["inputs"] = source != nullptr ? inputs_of(*source) : json::array();

  json::object identity = configuration;
  for (json::value& input : identity["inputs"].as_array()) {
    input = json::value(input.at("digest"));
  }
  if (source != nullptr) {
    identity["config"].at("source").at("name") = fs::path(source->name).filename().string();
  }
  // The other commands choose for themselves some of what is automatic.
  if (command == "run" || command == "cost") {
    identity.erase("automatic");
  }
  std::string name = command + '-' + digest_of_text(json::serialize(identity));
  if (!configurations.contains(name)) {
    configurations[name] = json::serialize(configuration) + '\n';
    by_command_[command].push_back(name);
  }
  return name;
}

json::array Jobs::inputs_of(const Source& source) {
  std::vector<fs::path> paths = source.directories;
  if (source.kind == Source::Kind::traffic) {
    traffic::find_pattern(source.name);
  } else {
    paths.push_back(source.kind == Source::Kind::workload
                        ? platforms::path_of(workloads_, source.name, "workload")
                        : fs::path(source.name));
  }
  json::array inputs;
  for (const fs::path& path : paths) {
    json::value& input = inputs_[path];
    if (input.is_null()) {
      const std::string stamp = stamp_of(path);
      input = {{"path", path.string()}, {"stamp", stamp}, {"digest", digest_of_content(path)}};
    }
    inputs.push_back(input);
  }
  return inputs;
}

json::array Jobs::in_order() {
  json::array names;
  // The long ones go first, so that all cores end together.
  for (const char* command : {"cost", "leak", "crash", "attack", "run"}) {
    names.insert(names.end(), by_command_[command].begin(), by_command_[command].end());
  }
  return names;
}

}  // namespace memgrove::sweep
