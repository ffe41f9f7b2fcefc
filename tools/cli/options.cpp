#include "cli/options.hpp"

namespace memgrove::cli {

namespace options = boost::program_options;

options::options_description options_of(const Command& command, Invocation& invocation) {
  using Strings = std::vector<std::string>;
  using Takes = Command::Takes;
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

}  // namespace memgrove::cli
