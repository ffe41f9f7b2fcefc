#include "cli/help.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <iostream>

#include "cli/options.hpp"
#include "platforms/results.hpp"

namespace memgrove::cli {
namespace {

struct Entry {
  std::string_view term;
  std::string_view meaning;
};

struct Section {
  std::string_view title;
  std::span<const Entry> entries;
};

constexpr std::string_view purpose =
    "simulate what memory encryption costs, and what it withstands";
constexpr std::array synopses{"memgrove COMMAND [ARGUMENTS] [OPTIONS]", "memgrove COMMAND --help",
                              "memgrove --help | --version | --man-page"};

constexpr std::array arguments{
    Entry{"PLATFORM", "A preset, a TOML file, or an earlier result in JSON."},
    Entry{"SOURCE", "--workload NAME, --program ELF, --trace FILE or --traffic PATTERN."},
    Entry{"STUDY", "A built-in study or a TOML file."},
};
constexpr std::array statuses{
    Entry{"0", "Success."},
    Entry{"1", "The simulated system failed, or was interrupted."},
    Entry{"2", "Bad input."},
};
constexpr std::array variables{
    Entry{"MEMGROVE_PYTHON", "The Python that draws reports: 3.15, with matplotlib and Jinja2."},
    Entry{"MEMGROVE_CHART_JS", "Chart.js 3, for a report's explorer, if it is not Debian's."},
};
constexpr std::array sections{Section{"Arguments", arguments}, Section{"Exit status", statuses},
                              Section{"Environment", variables}};

constexpr std::array examples{
    Entry{"memgrove compare", "See the schemes side by side."},
    Entry{"memgrove compare --program ./mine --set timing=at",
          "The same for your own program, with the timing to publish."},
    Entry{"memgrove cost --set protection.size=4TiB",
          "Work out a design's storage, latency and area."},
    Entry{"memgrove sweep families -o families && memgrove report families",
          "Run a study, and write families/report.html."},
};

void print_entry(std::FILE* to, const Entry& entry) {
  fmt::print(to, "  {:19}{}\n", entry.term, entry.meaning);
}

std::string roff(std::string_view text) {
  std::string escaped = boost::replace_all_copy(std::string(text), "\\", "\\e");
  boost::replace_all(escaped, "-", "\\-");
  boost::replace_all(escaped, "`", "\\(ga");
  return "\\&" + escaped;
}

void print_roff_entry(const Entry& entry) {
  fmt::print(".TP\n.B {}\n{}\n", roff(entry.term), roff(entry.meaning));
}

void print_roff_command(const Command& command) {
  fmt::print(".SS memgrove {} {}\n{}\n", command.name, roff(command.arguments),
             roff(command.summary));
  Invocation unused;
  const auto described = options_of(command, unused);
  for (const auto& option : described.options()) {
    print_roff_entry(
        {option->format_name() + ' ' + option->format_parameter(), option->description()});
  }
  fmt::print(".PP\nExample:\n.B {}\n", roff(command.example));
}

}  // namespace

void print_overview(std::FILE* to, std::span<const Command> commands) {
  fmt::print(to, "memgrove: {}.\n\nUsage:\n", purpose);
  for (const char* synopsis : synopses) {
    fmt::print(to, "  {}\n", synopsis);
  }
  fmt::print(to, "\nCommands:\n");
  for (const Command& command : commands) {
    print_entry(to, {command.name, command.summary});
  }
  for (const Section& section : sections) {
    fmt::print(to, "\n{}:\n", section.title);
    for (const Entry& entry : section.entries) {
      print_entry(to, entry);
    }
  }
  fmt::print(to, "\nExamples:\n");
  for (const Entry& example : examples) {
    fmt::print(to, "  {}\n      {}\n", example.term, example.meaning);
  }
}

void print_help(const Command& command) {
  Invocation unused;
  std::cout << "Usage: memgrove " << command.name << ' ' << command.arguments << "\n\n"
            << command.summary << "\n\n"
            << options_of(command, unused) << "\nExample:\n  " << command.example << '\n';
}

void print_man_page(std::span<const Command> commands) {
  fmt::print(".TH MEMGROVE 1 \"\" \"memgrove {}\"\n.nh\n.ad l\n", platforms::version());
  fmt::print(".SH NAME\nmemgrove \\- {}\n.SH SYNOPSIS\n", purpose);
  for (const char* synopsis : synopses) {
    fmt::print(".B {}\n.br\n", roff(synopsis));
  }
  fmt::print(".SH EXAMPLES\n");
  std::ranges::for_each(examples, print_roff_entry);
  fmt::print(".SH COMMANDS\n");
  std::ranges::for_each(commands, print_roff_command);
  for (const Section& section : sections) {
    fmt::print(".SH {}\n", boost::to_upper_copy(std::string(section.title)));
    std::ranges::for_each(section.entries, print_roff_entry);
  }
  fmt::print(".SH SEE ALSO\nThe manual, in share/doc/memgrove under the program's prefix.\n");
}

}  // namespace memgrove::cli
