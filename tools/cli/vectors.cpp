#include "cli/vectors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>
#include <optional>
#include <string_view>
#include <vector>

#include "base/errors.hpp"

namespace memgrove::cli {
namespace {

namespace json = boost::json;

// Ten times a line with the longest key, input and output.
constexpr std::size_t max_line_bytes = mib;
constexpr std::size_t max_named_algorithms = 16;

json::object parse_object(std::string_view line) {
  boost::system::error_code error;
  json::value value = json::parse(line, error);
  if (!value.is_object()) {
    throw InputError("expected a JSON object on one line{}",
                     error ? fmt::format(" ({})", error.message()) : "");
  }
  return std::move(value.get_object());
}

// The unknown algorithms met so far, each with its first line.
class Skipped {
 public:
  void add(std::string_view algorithm, std::size_t line) {
    const std::string name = fmt::format("{:?}", algorithm.substr(0, 40));
    if (std::ranges::contains(entries_, name, &Entry::name)) {
      return;
    }
    if (entries_.size() == max_named_algorithms) {
      more_ = true;
      return;
    }
    entries_.push_back({name, line});
  }

  void throw_if_any(const std::string& file_name) const {
    if (entries_.empty()) {
      return;
    }
    std::vector<std::string> unknown(entries_.size());
    std::ranges::transform(entries_, unknown.begin(), [](const Entry& entry) {
      return fmt::format("{} (first on line {})", entry.name, entry.line);
    });
    std::vector<std::string_view> known(protection::mode_catalogue().size());
    std::ranges::transform(protection::mode_catalogue(), known.begin(),
                           &protection::ModeDefinition::name);
    std::ranges::transform(host_algorithms(), std::back_inserter(known), &HostAlgorithm::name);
    throw InputError("{}:{}: skipped the lines of {}{}; expected one of {}", file_name,
                     entries_.front().line, fmt::join(unknown, ", "), more_ ? " and others" : "",
                     fmt::join(known, ", "));
  }

 private:
  struct Entry {
    std::string name;
    std::size_t line;
  };

  std::vector<Entry> entries_;
  bool more_ = false;
};

// Hands out the lines that are not blank, and never holds more than one.
class LineReader {
 public:
  explicit LineReader(std::istream& in) : in_(in), buffer_(max_line_bytes + 1) {}

  std::size_t number() const { return number_; }

  std::optional<std::string_view> next() {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    while (!in_.eof()) {
      ++number_;
      in_.getline(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
      const auto taken = static_cast<std::size_t>(in_.gcount());
      if (in_.fail() && !in_.eof()) {
        throw taken == max_line_bytes
            ? InputError("expected a line of at most {} bytes", max_line_bytes)
            : InputError("expected a readable file");
      }
      // The count includes the newline, if there was one.
      std::string_view line(buffer_.data(), in_.eof() ? taken : taken - 1);
      if (line.starts_with(byte_order_mark)) {
        line.remove_prefix(byte_order_mark.size());
      }
      if (line.find_first_not_of(" \t\r") != std::string_view::npos) {
        return line;
      }
    }
    return std::nullopt;
  }

 private:
  std::istream& in_;
  std::vector<char> buffer_;
  std::size_t number_ = 0;
};

// The next line of a known algorithm, with its answer filled in.
std::optional<json::object> compute_next(LineReader& lines, Skipped& skipped,
                                         const VectorBench& bench) {
  while (const auto line = lines.next()) {
    json::object fields = parse_object(*line);
    const std::string_view name = text_field(fields, "algorithm");
    const auto on_host = std::ranges::find(host_algorithms(), name, &HostAlgorithm::name);
    if (const protection::ModeDefinition* mode = protection::find_mode(name)) {
      compute_vector(fields, *mode, bench);
    } else if (on_host != host_algorithms().end()) {
      compute_vector(fields, *on_host);
    } else {
      skipped.add(name, lines.number());
      continue;
    }
    return fields;
  }
  return std::nullopt;
}

}  // namespace

void compute_vectors(std::istream& in, const std::string& file_name,
                     const std::function<void(const boost::json::object&)>& emit,
                     const VectorBench& bench) {
  LineReader lines(in);
  Skipped skipped;
  const auto next = [&] {
    try {
      return compute_next(lines, skipped, bench);
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", file_name, lines.number(), error.what());
    }
  };
  bool emitted = false;
  while (const auto fields = next()) {
    emit(*fields);
    emitted = true;
  }
  skipped.throw_if_any(file_name);
  if (!emitted) {
    throw InputError("{}:1: expected at least one vector, found an empty file", file_name);
  }
}

}  // namespace memgrove::cli
