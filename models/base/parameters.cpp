#include "base/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <boost/algorithm/string.hpp>
#include <numeric>

#include "base/errors.hpp"

namespace memgrove {
namespace {

constexpr std::string_view automatic = "auto";

std::string describe(const Range& range) {
  std::string text = fmt::format("{} to {}", format_quantity(range.least, range.dimension),
                                 format_quantity(range.most, range.dimension));
  if (range.power_of_two) {
    text += ", a power of two";
  }
  if (range.multiple > 1) {
    text += ", a multiple of " + format_quantity(range.multiple, range.dimension);
  }
  return text;
}

std::uint64_t parse(std::string_view text, const Range& range) {
  const std::uint64_t value = parse_quantity(text, range.dimension);
  if (value < range.least || value > range.most || value % range.multiple != 0 ||
      (range.power_of_two && !std::has_single_bit(value))) {
    throw InputError("must be {}, not {}", describe(range), text);
  }
  return value;
}

Parameter::Value recorded(std::uint64_t value, const Range& range) {
  if (range.dimension == Dimension::count || range.dimension == Dimension::size) {
    return value;
  }
  return format_quantity(value, range.dimension);
}

// A list may have the brackets and quotes of TOML or JSON.
std::vector<std::string> items_of(std::string_view text) {
  std::vector<std::string> items;
  boost::split(items, text, boost::is_any_of(","));
  for (std::string& item : items) {
    boost::trim_if(item, boost::is_any_of("[]\"' \t"));
  }
  return items;
}

std::size_t index_of(std::string_view text, const std::vector<std::string>& names) {
  const auto found =
      std::ranges::find_if(names, [&](const auto& name) { return boost::iequals(name, text); });
  if (found == names.end()) {
    throw InputError("must be one of {}, not \"{:.60}\"", fmt::join(names, ", "), text);
  }
  return static_cast<std::size_t>(found - names.begin());
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::uint64_t parse_in_range(const std::string& name, std::string_view text, Range range) {
  std::uint64_t value = 0;
  Parameters checked;
  checked.declare(name, value, range, "");
  checked.set(name, text);
  return value;
}

std::string nearest_name(std::string_view word, const std::vector<std::string>& names) {
  constexpr std::size_t longest = 100;
  word = word.substr(0, longest);
  return std::ranges::min(names, {}, [&](std::string_view name) {
    // A key given without its section is one slip, however long the section's name.
    const std::string_view last_part = name.substr(name.rfind('.') + 1);
    return std::min(edit_distance(word, name), edit_distance(word, last_part) + 1);
  });
}

void Parameters::declare(std::string key, std::uint64_t& field, Range range, std::string meaning) {
  parameters_.push_back({std::move(key), describe(range), std::string(range.unit),
                         std::move(meaning),
                         [&field, range](std::string_view text) { field = parse(text, range); },
                         [&field, range] { return format_quantity(field, range.dimension); },
                         [&field, range] { return recorded(field, range); }});
}

void Parameters::declare(std::string key, std::optional<std::uint64_t>& field, Range range,
                         std::string meaning) {
  const auto set = [&field, range](std::string_view text) {
    field = boost::iequals(text, automatic) ? std::nullopt : std::optional(parse(text, range));
  };
  const auto text = [&field, range] {
    return field ? format_quantity(*field, range.dimension) : std::string(automatic);
  };
  parameters_.push_back({std::move(key), describe(range) + ", or auto", std::string(range.unit),
                         std::move(meaning), set, text, [&field, range, text] {
                           return field ? recorded(*field, range) : Parameter::Value(text());
                         }});
}

void Parameters::declare(std::string key, std::vector<std::uint64_t>& field, Range range,
                         std::string meaning) {
  const auto set = [&field, range](std::string_view text) {
    field.clear();
    for (const std::string& item : items_of(text)) {
      field.push_back(parse(item, range));
    }
  };
  const auto text = [&field] { return fmt::format("{}", fmt::join(field, ",")); };
  parameters_.push_back({std::move(key), describe(range) + ", or a list", std::string(range.unit),
                         std::move(meaning), set, text, [&field, text] {
                           return field.size() == 1 ? field.front() : Parameter::Value(text());
                         }});
}

void Parameters::declare(std::string key, std::string& field, const std::vector<std::string>& names,
                         std::string meaning) {
  declare_choice(
      std::move(key), names, std::move(meaning),
      [&field, names](std::size_t index) { field = names[index]; },
      [&field, names] {
        return static_cast<std::size_t>(std::ranges::find(names, field) - names.begin());
      });
}

void Parameters::declare(std::string key, std::vector<std::string>& field,
                         const std::vector<std::string>& names, std::string meaning) {
  const auto set = [&field, names](std::string_view text) {
    field.clear();
    for (const std::string& item : items_of(text)) {
      field.push_back(names[index_of(item, names)]);
    }
  };
  const auto text = [&field] { return boost::join(field, ","); };
  parameters_.push_back({std::move(key), boost::join(names, ", ") + ", or a list", "",
                         std::move(meaning), set, text, text});
}

void Parameters::declare_choice(std::string key, std::vector<std::string> names,
                                std::string meaning, std::function<void(std::size_t)> choose,
                                std::function<std::size_t()> chosen) {
  const std::string range = boost::join(names, ", ");
  const auto set = [names, choose = std::move(choose)](std::string_view text) {
    choose(index_of(text, names));
  };
  const auto text = [names = std::move(names), chosen = std::move(chosen)] {
    return names.at(chosen());
  };
  parameters_.push_back({std::move(key), range, "", std::move(meaning), set, text, text});
}

const Parameter& Parameters::at(std::string_view key) const {
  std::vector<std::string> keys;
  for (const Parameter& parameter : parameters_) {
    if (boost::iequals(parameter.key, key)) {
      return parameter;
    }
    keys.push_back(parameter.key);
  }
  throw InputError("unknown key \"{:.100}\"; the nearest is {}", key, nearest_name(key, keys));
}

void Parameters::set(std::string_view key, std::string_view text) const {
  const Parameter& parameter = at(key);
  try {
    parameter.set(boost::trim_copy(std::string(text)));
  } catch (const InputError& error) {
    throw InputError("{}: {}", parameter.key, error.what());
  }
}

}  // namespace memgrove
