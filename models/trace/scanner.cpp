#include "trace/scanner.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/errors.hpp"

namespace memgrove::trace {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

// Safe to print, whatever the trace holds.
std::string quoted(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown;
  for (const unsigned char c : text.substr(0, longest)) {
    shown += c >= ' ' && c <= '~' ? fmt::format("{:c}", c) : fmt::format("\\x{:02x}", c);
  }
  return fmt::format("\"{}{}\"", shown, text.size() > longest ? "..." : "");
}

}  // namespace

Scanner::Scanner(Input input)
    : input_(std::move(input)), at_(input_.window().data()), lines_end_(at_), line_start_(at_) {}

bool Scanner::next_line() {
  for (;;) {
    if (in_line_) {
      leave_line();
    }
    if (at_ == lines_end_ && !load_lines()) {
      return false;
    }
    in_line_ = true;
    line_start_ = at_;
    // Files that were joined have a mark at each seam.
    if (*at_ == byte_order_mark.front() && rest().starts_with(byte_order_mark)) {
      at_ += byte_order_mark.size();
    }
    skip_blanks();
    if (!at_line_end()) {
      return true;
    }
  }
}

void Scanner::leave_line() {
  while (!ends_line(*at_)) {
    ++at_;
  }
  if (std::cmp_greater(at_ - line_start_, longest_line)) {
    refuse_long_line();
  }
  const char ending = *at_++;
  if (ending == '\r' && at_ != lines_end_ && *at_ == '\n') {
    ++at_;
  }
  ++line_;
  in_line_ = false;
}

bool Scanner::load_lines() {
  input_.drop(static_cast<std::size_t>(at_ - input_.window().data()));
  input_.fill();
  const bool is_complete = input_.at_end() && input_.damage().empty();
  if (is_complete && !input_.window().empty() && !ends_line(input_.window().back())) {
    input_.append('\n');
  }
  std::string_view text = input_.window();
  if (!input_.at_end() && text.ends_with('\r')) {
    text.remove_suffix(1);  // Its LF may be yet to come.
  }
  at_ = text.data();
  lines_end_ = at_ + (text.find_last_of("\r\n") + 1);
  if (at_ != lines_end_ || is_complete) {
    return at_ != lines_end_;
  }
  if (input_.at_end()) {
    input_.pass_on_interruption();
    refuse(input_.damage());
  }
  refuse_long_line();
}

std::string_view Scanner::rest() const {
  return {at_, std::find_if(at_, lines_end_, [](char c) { return ends_line(c) || c == '#'; })};
}

std::string_view Scanner::hexadecimal_digits(std::string_view what) {
  const char* first = after_prefix();
  const char* end =
      std::find_if(first, lines_end_, [](unsigned char c) { return std::isxdigit(c) == 0; });
  if (end == first || !take_field_until(end)) {
    fail(what);
  }
  return {first, end};
}

std::string Scanner::position(std::uint64_t line) const {
  return fmt::format("{}:{}", name(), line);
}

void Scanner::fail(std::string_view expected) const {
  const std::string_view field = rest().substr(0, rest().find_first_of(" \t"));
  refuse(fmt::format("expected {}, found {}", expected,
                     field.empty() ? "the end of the line" : quoted(field)));
}

void Scanner::fail_number(std::string_view what, std::errc error, std::uint64_t least,
                          std::uint64_t most) const {
  if (most != UINT64_MAX) {
    fail(fmt::format("{} from {} to {}", what, least, most));
  }
  fail(fmt::format("{}{}", what,
                   error == std::errc::result_out_of_range ? " that fits in 64 bits" : ""));
}

void Scanner::refuse(std::string_view message) const {
  throw InputError("{}: {}", position(line_), message);
}

void Scanner::refuse_long_line() const {
  refuse(fmt::format("expected a line of at most {} bytes", longest_line));
}

}  // namespace memgrove::trace
