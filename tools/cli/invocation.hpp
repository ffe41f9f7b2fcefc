#pragma once

#include <boost/json/object.hpp>
#include <cstdio>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platforms/configuration.hpp"
#include "platforms/source.hpp"
#include "rtl/verilated/waveform.hpp"

namespace memgrove::cli {

inline constexpr int exit_success = 0;
inline constexpr int exit_failure = 1;  // The simulated system failed.
inline constexpr int exit_bad_input = 2;

// A command line, after the command's name.
struct Invocation {
  std::string platform = "default";
  std::string file;
  std::vector<std::string> changes;
  std::optional<platforms::Source> source;
  std::string json_path;
  std::string csv_path;
  std::string timeline_path;
  std::string core;
  std::string export_path;
  std::optional<rtl::Waveform> waveform;
  unsigned jobs = 0;
  std::string output;
  std::string shard;
  std::string time_limit;
  bool dry_run = false;
  bool slurm = false;
  std::vector<std::string> requirements;

  platforms::Configuration configuration() const {
    return platforms::Configuration::read(platform, changes);
  }

  // `jobs`, or else the cores that this process may use.
  unsigned at_once() const;

  // Where a command that runs no guest prints: standard output, unless the JSON goes there.
  std::FILE* listing() const { return json_path == "-" ? stderr : stdout; }

  // Throws InputError now, rather than after a long run, if a result could not be saved.
  void check_outputs() const;
  void save(const boost::json::object& result) const;
};

struct Command {
  enum class Takes { platform, source, source_and_jobs, core, file, study, results };

  std::string_view name;
  std::string_view arguments;
  std::string_view summary;
  std::string_view example;
  Takes takes;
  int (*run)(const Invocation&);

  // In place of a platform.
  bool takes_file() const { return takes >= Takes::file; }
};

// Prints the command's help and returns nothing if that was asked for. Throws InputError.
std::optional<Invocation> parse_invocation(const Command& command, std::span<char*> words);

}  // namespace memgrove::cli
