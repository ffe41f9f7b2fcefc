#include "cli/invocation.hpp"

#include <sched.h>
#include <unistd.h>

#include <boost/json/serialize.hpp>
#include <boost/program_options.hpp>
#include <cstring>
#include <fstream>
#include <iostream>
#include <ranges>

#include "base/errors.hpp"
#include "cli/help.hpp"
#include "cli/options.hpp"

namespace memgrove::cli {
namespace {

namespace options = boost::program_options;
using platforms::Source;
using Strings = std::vector<std::string>;

std::optional<Source> source_of(const options::variables_map& given, Strings arguments) {
  std::optional<Source> source;
  for (const auto& [kind, option] : std::views::enumerate(platforms::source_kind_names)) {
    if (given.contains(option) && source) {
      throw InputError("give only one of --workload, --program, --trace and --traffic");
    }
    if (given.contains(option)) {
      source = {static_cast<Source::Kind>(kind), given[option].as<std::string>()};
    }
  }
  if (!source || !source->is_program()) {
    if (!arguments.empty() || given.contains("dir")) {
      throw InputError("--dir and the arguments after -- need --workload or --program");
    }
    return source;
  }
  source->arguments = std::move(arguments);
  if (given.contains("dir")) {
    const auto& directories = given["dir"].as<Strings>();
    source->directories.assign(directories.begin(), directories.end());
  }
  return source;
}

std::optional<rtl::Waveform> waveform_of(const options::variables_map& given) {
  if (!given.contains("waveform")) {
    if (given.contains("from") || given.contains("to")) {
      throw InputError("--from and --to need --waveform");
    }
    return std::nullopt;
  }
  rtl::Waveform waveform{given["waveform"].as<std::string>()};
  for (const auto& [name, time] : {std::pair{"from", &waveform.from}, {"to", &waveform.to}}) {
    if (given.contains(name)) {
      *time = parse_in_range(fmt::format("--{}", name), given[name].as<std::string>(),
                             Range::duration(0, 1'000'000 * second));
    }
  }
  if (waveform.to < waveform.from) {
    throw InputError("--to: the waveform would end before it starts");
  }
  return waveform;
}

}  // namespace

std::optional<Invocation> parse_invocation(const Command& command, std::span<char*> words) {
  const auto divider = std::ranges::find(words, std::string_view("--"));
  Invocation invocation;
  const options::options_description described = options_of(command, invocation);
  options::variables_map given;
  Strings bare;
  try {
    const auto parsed = options::command_line_parser(Strings(words.begin(), divider))
                            .options(described)
                            .style(options::command_line_style::unix_style &
                                   ~options::command_line_style::allow_guessing)
                            .run();
    options::store(parsed, given);
    options::notify(given);
    bare = options::collect_unrecognized(parsed.options, options::include_positional);
  } catch (const options::error& error) {
    throw InputError("{}; see memgrove {} --help", error.what(), command.name);
  }
  if (given.contains("help")) {
    print_help(command);
    return std::nullopt;
  }

  if (bare.size() > 1 || (bare.empty() && command.takes_file())) {
    throw InputError("usage: memgrove {} {}", command.name, command.arguments);
  }
  if (!bare.empty()) {
    (command.takes_file() ? invocation.file : invocation.platform) = bare.front();
  }
  invocation.source =
      source_of(given, Strings(divider + (divider != words.end() ? 1 : 0), words.end()));
  invocation.waveform = waveform_of(given);
  if (given.contains("jobs")) {
    invocation.jobs = static_cast<unsigned>(
        parse_in_range("--jobs", given["jobs"].as<std::string>(), Range::count(1, 1024)));
  }
  return invocation;
}

unsigned Invocation::at_once() const {
  if (jobs > 0) {
    return jobs;
  }
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void Invocation::check_outputs() const {
  namespace fs = std::filesystem;
  std::vector<fs::path> taken{file, platform};
  if (source && (source->kind == Source::Kind::program || source->kind == Source::Kind::trace)) {
    taken.emplace_back(source->name);
  }
  const auto check = [&](const char* option, const std::string& name, bool may_be_stream) {
    if (name.empty() || (name == "-" && may_be_stream)) {
      return;
    }
    const fs::path path = fs::absolute(name).lexically_normal();
    const bool is_stream = name == "-" || (fs::exists(path) && !fs::is_regular_file(path));
    if (fs::is_directory(path) || (is_stream && !may_be_stream)) {
      throw InputError("{}: {} is not a regular file", option, name);
    }
    if (access((fs::exists(path) ? path : path.parent_path() / ".").c_str(), W_OK) != 0) {
      throw InputError("{}: cannot write {}: {}", option, name, std::strerror(errno));
    }
    for (const fs::path& other : taken) {
      if (std::error_code missing; path == other || fs::equivalent(path, other, missing)) {
        throw InputError("{}: this command already reads or writes {}", option, name);
      }
    }
    taken.push_back(path);
  };
  check("--json", json_path, true);
  // These start anew where a region of interest begins, which a stream cannot.
  check("--csv", csv_path, false);
  check("--timeline", timeline_path, false);
}

void Invocation::save(const boost::json::object& result) const {
  if (json_path.empty()) {
    return;
  }
  std::ofstream saved;
  if (json_path != "-") {
    saved.open(json_path);
  }
  std::ostream& out = json_path == "-" ? std::cout : saved;
  if (!(out << boost::json::serialize(result) << '\n' << std::flush)) {
    throw InputError("--json: cannot write {}: {}", json_path, std::strerror(errno));
  }
}

}  // namespace memgrove::cli
