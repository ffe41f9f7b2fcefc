#include "trace/trace.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <cctype>

#include "base/errors.hpp"
#include "trace/readers.hpp"

namespace memgrove::trace {
namespace {

// In the order of Format.
constexpr std::array format_names{"auto",      "stl",           "rstl",     "dramsim3",
                                  "ramulator", "ramulator-cpu", "champsim", "lackey"};

Format format_by_name(const std::filesystem::path& path) {
  std::filesystem::path name = boost::to_lower_copy(path.filename().string());
  if (name.extension() == ".gz" || name.extension() == ".xz" || name.extension() == ".zst") {
    name = name.stem();
  }
  if (name.extension() == ".stl") {
    return Format::stl;
  }
  if (name.extension() == ".rstl") {
    return Format::rstl;
  }
  const bool is_champsim = name.extension() == ".champsimtrace" || name.extension() == ".champsim";
  return is_champsim ? Format::champsim : Format::automatic;
}

// Names what is often handed over in place of a trace.
void refuse_other_files(const Input& input) {
  struct Signature {
    std::size_t offset;
    std::string_view bytes;
    std::string_view what;
  };
  static constexpr std::array signatures{
      Signature{0, "version https://git-lfs", "a Git LFS pointer; run git lfs pull"},
      Signature{4, "1AY&SY", "bzip2 data; pipe it through bzcat"},
      Signature{0, "PK\3\4", "a zip archive; unpack it"},
      Signature{257, "ustar", "a tar archive; unpack it"},
      Signature{0, "\177ELF", "a program"},
  };
  const std::string_view start = input.window();
  for (const auto& [offset, bytes, what] : signatures) {
    if (start.substr(std::min(offset, start.size())).starts_with(bytes)) {
      throw InputError("{}:1: expected a trace, found {}", input.name(), what);
    }
  }
  if (start.empty()) {
    input.pass_on_interruption();
    throw InputError("{}:1: {}", input.name(),
                     input.damage().empty() ? "expected a trace, found nothing" : input.damage());
  }
}

// Tells the formats apart by the first line, and leaves it to their readers to check it.
Format format_by_content(Scanner& text) {
  if (text.take_word("ld") || text.take_word("st")) {
    return Format::ramulator;
  }
  if (text.peek() == '=' || text.take_word("i") || text.take_word("l") || text.take_word("s") ||
      text.take_word("m")) {
    return Format::lackey;
  }
  const std::string_view line = text.rest();
  if (std::isxdigit(static_cast<unsigned char>(line.front())) != 0) {
    const std::size_t first_end = line.find_first_not_of("0123456789abcdefABCDEFxX");
    const std::size_t second = line.find_first_not_of(" \t", first_end);
    const unsigned char next = second == std::string_view::npos ? '\0' : line[second];
    if (next == ':') {
      text.refuse(
          "cannot tell whether this DRAMSys trace has absolute or relative times; set "
          "trace.format to stl or rstl");
    }
    if (second != first_end && std::isalnum(next) != 0) {
      return std::isdigit(next) != 0 ? Format::ramulator_cpu : Format::dramsim3;
    }
  }
  text.fail("a record in one of the formats that trace.format names");
}

void open_text(Trace& trace, Format& format, Input input) {
  constexpr std::size_t sample = 64;
  if (input.window().substr(0, sample).contains('\0')) {
    throw InputError("{}:1: expected ASCII or UTF-8 text, found UTF-16 or binary data",
                     input.name());
  }
  Scanner text(std::move(input));
  if (!text.next_line()) {
    text.refuse("expected a record, found only blank lines and comments");
  }
  if (format == Format::automatic) {
    format = format_by_content(text);
  }
  text.put_back();
  switch (format) {
    case Format::stl:
    case Format::rstl:
      trace.requests = read_dramsys(std::move(text), format == Format::rstl);
      break;
    case Format::dramsim3:
      trace.requests = read_dramsim3(std::move(text));
      break;
    case Format::ramulator:
      trace.requests = read_ramulator(std::move(text));
      break;
    case Format::ramulator_cpu:
      trace.instructions = read_ramulator_cpu(std::move(text));
      break;
    default:
      trace.instructions = read_lackey(std::move(text));
  }
}

}  // namespace

void TraceSettings::declare(Parameters& parameters) {
  parameters.declare("trace.format", format, {format_names.begin(), format_names.end()},
                     "How a trace is written. Auto goes by its name and its first record.");
}

Trace open_trace(const std::filesystem::path& path, const TraceSettings& settings,
                 InterruptCheck is_interrupted) {
  Input input(path, std::move(is_interrupted));
  refuse_other_files(input);
  Format format = settings.format == Format::automatic ? format_by_name(path) : settings.format;
  if (format == Format::automatic && begins_like_champsim(input.window())) {
    format = Format::champsim;
  }

  Trace trace;
  if (format == Format::champsim) {
    trace.instructions = read_champsim(std::move(input));
  } else {
    open_text(trace, format, std::move(input));
  }
  trace.format = format_names.at(static_cast<std::size_t>(format));
  trace.has_timestamps =
      format == Format::stl || format == Format::rstl || format == Format::dramsim3;
  return trace;
}

}  // namespace memgrove::trace
