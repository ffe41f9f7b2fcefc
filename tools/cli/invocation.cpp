#include "cli/invocation.hpp"

#include <unistd.h>

#include <boost/json/serialize.hpp>
#include <boost/program_options.hpp>
#include <cstring>
#include <fstream>
#include <iostream>

#include "base/errors.hpp"

namespace memgrove::cli {
namespace {

namespace options = boost::program_options;
using platforms::Source;
using Strings = std::vector<std::string>;
using Takes = Command::Takes;

options::options_description options_of(const Command& command, Invocation& invocation) {
  constexpr unsigned width = 100;
  options::options_description described("Options", width);
  auto add = described.add_options();
  if (command.takes == Takes::source || command.takes == Takes::source_and_jobs) {
    add("workload", options::value<std::string>()->value_name("NAME"), "run a built-in program");
    add("program", options::value<std::string>()->value_name("ELF"),
        "run a static RV64GC Linux executable");
    add("trace", options::value<std::string>()->value_name("FILE"),
        "play a trace, plain or compressed; - is standard input");
    add("traffic", options::value<std::string>()->value_name("PATTERN"),
        "send random, stream or mix requests straight to the engine");
    add("dir", options::value<Strings>()->value_name("DIR"),
        "let the program read and write this directory (repeatable)");
  }
  if (command.takes == Takes::source) {
    add("csv", options::value(&invocation.csv_path)->value_name("FILE"),
        "write each request at the engine as a row");
    add("timeline", options::value(&invocation.timeline_path)->value_name("FILE"),
        "write those requests as a timeline for Perfetto");
    add("waveform", options::value<std::string>()->value_name("FILE"),
        "record the RTL: wave.fst or wave.vcd gives a file for each unit, such as wave.ae0.fst");
    add("from", options::value<std::string>()->value_name("TIME"),
        "start the waveform, such as at 2us");
    add("to", options::value<std::string>()->value_name("TIME"), "end the waveform");
  }
  if (command.takes == Takes::core) {
    add("core", options::value(&invocation.core)->value_name("NAME"),
        "assess only this core, which `memgrove list` names");
    add("export", options::value(&invocation.export_path)->value_name("DIR"),
        "write the traces and their metadata as .npy files");
  }
  if (command.takes == Takes::study) {
    add("output,o", options::value(&invocation.output)->value_name("DIR"),
        "keep the results here: a new folder, or that of an earlier sweep of this study");
    add("dry-run", options::bool_switch(&invocation.dry_run), "only count the points");
    add("time-limit", options::value(&invocation.time_limit)->value_name("TIME"),
        "end a job that runs longer, such as 600s");
    add("shard", options::value(&invocation.shard)->value_name("I/N"),
        "do only the Ith of N shares, from 1");
    add("slurm", options::bool_switch(&invocation.slurm),
        "submit it as job arrays, with --jobs tasks at once (default: 100)");
  }
  if (command.takes == Takes::results) {
    add("output,o", options::value(&invocation.output)->value_name("DIR"),
        "write the report here (default: with the results)");
    add("require", options::value(&invocation.requirements)->value_name("KEY=VALUE"),
        "constrain the answer (repeatable): protection, dpa_order, area, storage or recovery");
  }
  if (command.takes == Takes::source_and_jobs || command.takes == Takes::core ||
      command.takes == Takes::study) {
    add("jobs,j", options::value<std::string>()->value_name("N"),
        "simulations at once (default: one per core)");
  }
  add("set", options::value(&invocation.changes)->value_name("KEY=VALUE"),
      "change a parameter (repeatable); `memgrove list` shows them all");
  add("json", options::value(&invocation.json_path)->value_name("FILE"),
      "also write the result as JSON; - is standard output");
  add("help,h", "show this help");
  return described;
}

std::optional<Source> source_of(const options::variables_map& given, Strings arguments) {
  constexpr std::array kinds{
      std::pair{"workload", Source::Kind::workload}, std::pair{"program", Source::Kind::program},
      std::pair{"trace", Source::Kind::trace}, std::pair{"traffic", Source::Kind::traffic}};
  std::optional<Source> source;
  for (const auto& [option, kind] : kinds) {
    if (given.contains(option) && source) {
      throw InputError("give only one of --workload, --program, --trace and --traffic");
    }
    if (given.contains(option)) {
      source = {kind, given[option].as<std::string>()};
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
      Parameters checked;
      checked.declare(fmt::format("--{}", name), *time, Range::duration(0, 1'000'000 * second), "");
      checked.set(checked.all().front().key, given[name].as<std::string>());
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
    std::cout << "Usage: memgrove " << command.name << ' ' << command.arguments << "\n\n"
              << command.summary << "\n\n"
              << described << "\nExample:\n  " << command.example << '\n';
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
    std::uint64_t jobs = 0;
    Parameters checked;
    checked.declare("--jobs", jobs, Range::count(1, 1024), "");
    checked.set("--jobs", given["jobs"].as<std::string>());
    invocation.jobs = static_cast<unsigned>(jobs);
  }
  return invocation;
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
