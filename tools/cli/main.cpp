#include <array>
#include <cstdlib>
#include <systemc>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/help.hpp"
#include "platforms/results.hpp"

namespace memgrove::cli {
namespace {

using Takes = Command::Takes;

constexpr std::array commands{
    Command{"run", "[PLATFORM] SOURCE [-- ARGUMENTS]", "Simulate one design.",
            "memgrove run sgx --program ./mine -- input.txt", Takes::source, run_command},
    Command{"compare", "[PLATFORM] [SOURCE] [-- ARGUMENTS]",
            "Run unprotected memory, SIT, ELM, Crystalor and MEAS side by side.",
            "memgrove compare nvm-4tb --workload queue -- --item 512", Takes::source_and_jobs,
            compare_command},
    Command{"cost", "[PLATFORM]", "Give a design's geometry, latency, storage, area and recovery.",
            "memgrove cost --set protection.arity=128 --set protection.size=4TiB", Takes::platform,
            cost_command},
    Command{"attack", "[PLATFORM] [SOURCE] [-- ARGUMENTS]",
            "Tamper with memory, and see what each scheme detects.",
            "memgrove attack --set protection.scheme=sit --set protection.tag_bits=8",
            Takes::source_and_jobs, attack_command},
    Command{"crash", "[PLATFORM] [SOURCE] [-- ARGUMENTS]",
            "Cut the power, and see what each scheme recovers.",
            "memgrove crash nvm-4tb --workload queue", Takes::source_and_jobs, crash_command},
    Command{"leak", "[PLATFORM]", "Assess what the simulated power of the RTL gives away.",
            "memgrove leak --core aes-encrypt-serial --set leak.traces=100000", Takes::core,
            leak_command},
    Command{"sweep", "STUDY -o DIR", "Run a design space, and carry on where it stopped.",
            "memgrove sweep families -o families", Takes::study, sweep_command},
    Command{"report", "DIR", "Write a page, figures and tables from a sweep or a comparison.",
            "memgrove report families --require storage=20", Takes::results, report_command},
    Command{"vectors", "FILE", "Compute the output and tag of each test vector in JSON Lines.",
            "memgrove vectors inputs.jsonl > golden.jsonl", Takes::file, vectors_command},
    Command{"conform", "CORE", "Test an RTL core against the contract, and measure its timing.",
            "memgrove conform example-multiplier", Takes::file, conform_command},
    Command{"list", "[PLATFORM]", "Show the schemes, presets, workloads and parameters.",
            "memgrove list zedboard", Takes::platform, list_command},
};

int dispatch(std::span<char*> words) {
  if (words.empty()) {
    print_overview(stderr, commands);
    return exit_bad_input;
  }
  const std::string_view name = words.front();
  if (name == "--help" || name == "-h" || name == "help") {
    print_overview(stdout, commands);
    return exit_success;
  }
  if (name == "--man-page") {
    print_man_page(commands);
    return exit_success;
  }
  if (name == "--version") {
    fmt::print("memgrove {}\n", platforms::version());
    return exit_success;
  }
  const auto* command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) {
    throw InputError("there is no command \"{}\"; see memgrove --help", name);
  }
  const std::optional<Invocation> invocation = parse_invocation(*command, words.subspan(1));
  if (!invocation) {
    return exit_success;
  }
  invocation->check_outputs();
  return command->run(*invocation);
}

}  // namespace
}  // namespace memgrove::cli

int sc_main(int argc, char** argv) {
  using namespace memgrove;
  try {
    return cli::dispatch(std::span(argv, static_cast<std::size_t>(argc)).subspan(1));
  } catch (const std::exception& error) {
    fmt::print(stderr, "memgrove: {}\n", error.what());
    return dynamic_cast<const InputError*>(&error) != nullptr ? cli::exit_bad_input
                                                              : cli::exit_failure;
  }
}

int main(int argc, char** argv) {
  setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 1);
  return sc_core::sc_elab_and_sim(argc, argv);
}
