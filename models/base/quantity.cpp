#include "base/quantity.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <limits>
#include <regex>
#include <span>

#include "base/errors.hpp"
#include "base/units.hpp"

namespace memgrove {
namespace {

struct Unit {
  std::string_view name;
  std::uint64_t scale;
};

// From the largest to the smallest.
std::span<const Unit> units_of(Dimension dimension) {
  static constexpr std::array counts{Unit{"", 1}};
  static constexpr std::array sizes{Unit{"PiB", pib}, Unit{"TiB", tib}, Unit{"GiB", gib},
                                    Unit{"MiB", mib}, Unit{"KiB", kib}, Unit{"B", 1}};
  static constexpr std::array durations{Unit{"s", second}, Unit{"ms", 1000 * microsecond},
                                        Unit{"us", microsecond}, Unit{"ns", nanosecond},
                                        Unit{"ps", 1}};
  static constexpr std::array frequencies{Unit{"GHz", gigahertz}, Unit{"MHz", megahertz},
                                          Unit{"kHz", 1000}, Unit{"Hz", 1}};
  static constexpr std::array percentages{Unit{"", percent_parts}};
  switch (dimension) {
    case Dimension::size:
      return sizes;
    case Dimension::duration:
      return durations;
    case Dimension::frequency:
      return frequencies;
    case Dimension::percentage:
      return percentages;
    default:
      return counts;
  }
}

[[noreturn]] void refuse(std::string_view text, Dimension dimension) {
  static constexpr std::array expected{"a whole number",
                                       "a size in B, KiB, MiB, GiB, TiB or PiB, such as 256MiB",
                                       "a time in ps, ns, us, ms or s, such as 50ns",
                                       "a frequency in Hz, kHz, MHz or GHz, such as 2.4GHz",
                                       "a percentage with at most six decimals, such as 12.5"};
  throw InputError("expected {}, found \"{:.60}\"",
                   expected.at(static_cast<std::size_t>(dimension)), text);
}

std::uint64_t scale_of(const std::string& name, std::string_view text, Dimension dimension) {
  // A bare time or frequency could mean several things; a bare size is bytes.
  if (name.empty() && (dimension == Dimension::size || text == "0")) {
    return 1;
  }
  for (const Unit& unit : units_of(dimension)) {
    if (boost::iequals(name, unit.name)) {
      return unit.scale;
    }
    if (dimension == Dimension::size && boost::iequals(name, std::string{unit.name.front(), 'B'})) {
      throw InputError("\"{}\" could be decimal or binary: write {} in place of {}, or give bytes",
                       text, unit.name, name);
    }
  }
  refuse(text, dimension);
}

}  // namespace

std::uint64_t parse_quantity(std::string_view text, Dimension dimension) {
  static const std::regex form(R"((\d+)(?:\.(\d+))?(?:[eE]\+?(\d\d?))? *([A-Za-z]*))");
  constexpr std::size_t longest = 60;
  std::string plain(text);
  std::erase(plain, '_');
  static const std::regex address("0[xX][0-9a-fA-F]{1,16}");
  if (dimension == Dimension::size && plain.size() <= longest && std::regex_match(plain, address)) {
    return std::stoull(plain, nullptr, 16);
  }
  std::smatch parts;
  if (plain.size() > longest || !std::regex_match(plain, parts, form)) {
    refuse(text, dimension);
  }

  const std::string digits = parts.str(1) + parts.str(2);
  std::uint64_t mantissa = 0;
  const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), mantissa);
  __uint128_t value = static_cast<__uint128_t>(mantissa) * scale_of(parts[4], text, dimension);
  constexpr auto largest = std::numeric_limits<std::uint64_t>::max();
  auto exponent = (parts[3].matched ? std::stol(parts[3]) : 0) - parts.length(2);
  for (; exponent > 0 && value <= largest; --exponent) {
    value *= 10;
  }
  for (; exponent < 0 && value % 10 == 0; ++exponent) {
    value /= 10;
  }
  if (read.ec != std::errc{} || value > largest) {
    throw InputError("\"{}\" is too large", text);
  }
  if (exponent < 0 && dimension == Dimension::percentage) {
    refuse(text, dimension);
  }
  if (exponent < 0) {
    const std::string_view smallest = units_of(dimension).back().name;
    throw InputError("\"{}\" is not a whole number{}{}", text, smallest.empty() ? "" : " of ",
                     smallest);
  }
  return static_cast<std::uint64_t>(value);
}

std::string format_quantity(std::uint64_t value, Dimension dimension) {
  const auto units = units_of(dimension);
  const bool decimal = dimension != Dimension::size;
  const auto found = std::ranges::find_if(units, [&](const Unit& unit) {
    return value >= unit.scale && (decimal || value % unit.scale == 0);
  });
  const Unit& unit = found == units.end() ? units.back() : *found;
  std::string text = std::to_string(value / unit.scale);
  if (value % unit.scale != 0) {
    text += '.' + std::to_string(unit.scale + value % unit.scale).substr(1);
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text.append(unit.name);
}

}  // namespace memgrove
