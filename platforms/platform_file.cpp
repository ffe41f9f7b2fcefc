#include "platforms/platform_file.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <boost/json.hpp>
#include <cstring>
#include <fstream>

#include "base/errors.hpp"
#include "base/quantity.hpp"
#include "base/units.hpp"
#include "platforms/toml_file.hpp"

namespace memgrove::platforms {
namespace {

namespace json = boost::json;

constexpr std::size_t largest_file = mib;
// The TOML parser recurses once for each part of a dotted key.
constexpr std::ptrdiff_t most_dots = 4000;

void flatten(const json::object& object, const std::string& prefix, const std::string& file,
             Assignments& into) {
  for (const auto& [name, value] : object) {
    const std::string key = prefix + boost::to_lower_copy(std::string(name));
    if (value.is_object()) {
      flatten(value.get_object(), key + '.', file, into);
    } else {
      into.push_back({key,
                      value.is_string() ? std::string(value.get_string()) : json::serialize(value),
                      file});
    }
  }
}

Assignments read_toml(const std::string& text, const std::string& file) {
  const toml::table table = parse_toml(text, file);
  Assignments assignments;
  for (const auto& [key, node] : entries_of(table)) {
    const std::string origin = origin_of(*node, file);
    assignments.push_back({key, text_of(*node, origin), origin});
  }
  return assignments;
}

Assignments read_result(std::string_view text, const std::string& file) {
  constexpr std::string_view byte_order_mark = "\uFEFF";
  text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  boost::system::error_code error;
  json::parser parser;
  const std::size_t read = parser.write(text, error);
  if (error) {
    throw InputError("{}:{}: not JSON: {}", file,
                     std::ranges::count(text.substr(0, read), '\n') + 1, error.message());
  }
  json::value result = parser.release();
  json::value* config = result.find_pointer("/config", error);
  const json::value* format = result.find_pointer("/format", error);
  if (config == nullptr || format == nullptr || !config->is_object()) {
    throw InputError("{}: expected a result, with its format and config", file);
  }
  // What to run, and which directories it may see, is for the command line to say.
  config->get_object().erase("source");
  Assignments assignments{{"format", json::serialize(*format), file}};
  flatten(config->get_object(), "", file, assignments);

  // What followed from other settings follows from them again, unless the user has edited it.
  Assignments derived;
  if (const json::value* automatic = result.find_pointer("/automatic", error);
      automatic != nullptr && automatic->is_object()) {
    flatten(automatic->get_object(), "", file, derived);
  }
  std::erase_if(assignments, [&](const Assignment& assignment) {
    return std::ranges::contains(derived, assignment);
  });
  return assignments;
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(largest_file + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad()) {
    throw InputError("{}: {}", path.string(), std::strerror(errno));
  }
  text.resize(static_cast<std::size_t>(file.gcount()));
  if (text.size() > largest_file) {
    throw InputError("{}: such a file may hold at most {}", path.string(),
                     format_size(largest_file));
  }
  if (text.contains('\0')) {
    throw InputError("{}: expected UTF-8 text, but this is binary or UTF-16", path.string());
  }
  return text;
}

toml::table parse_toml(const std::string& text, const std::string& file) {
  if (std::ranges::count(text, '.') > most_dots) {
    throw InputError("{}: such a file may hold at most {} dots", file, most_dots);
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: not TOML: {} (values such as \"4TiB\" need their quotes)", file,
                     error.source().begin.line, error.description());
  }
}

std::vector<TomlEntry> entries_of(const toml::table& table) {
  std::vector<TomlEntry> entries;
  for (const auto& [name, node] : table) {
    const std::string key = boost::to_lower_copy(std::string(name.str()));
    if (!node.is_table()) {
      entries.push_back({key, &node});
      continue;
    }
    for (const TomlEntry& inner : entries_of(*node.as_table())) {
      entries.push_back({key + '.' + inner.key, inner.node});
    }
  }
  std::ranges::sort(entries, [](const TomlEntry& left, const TomlEntry& right) {
    return left.node->source().begin < right.node->source().begin;
  });
  return entries;
}

std::string origin_of(const toml::node& node, const std::string& file) {
  return fmt::format("{}:{}", file, node.source().begin.line);
}

std::string text_of(const toml::node& node, const std::string& origin) {
  if (const auto* items = node.as_array()) {
    std::vector<std::string> texts;
    for (const toml::node& item : *items) {
      texts.push_back(text_of(item, origin));
    }
    return boost::join(texts, ",");
  }
  if (node.is_string()) {
    return **node.as_string();
  }
  if (node.is_integer()) {
    return std::to_string(**node.as_integer());
  }
  if (node.is_floating_point()) {
    return fmt::format("{}", **node.as_floating_point());
  }
  if (node.is_boolean()) {
    return **node.as_boolean() ? "true" : "false";
  }
  throw InputError("{}: expected a number, a string or a list of them", origin);
}

void check_format(const std::string& format, const std::string& origin) {
  if (format != std::to_string(file_format)) {
    throw InputError("{}: this release reads format {}, not {}", origin, file_format, format);
  }
}

Assignment assignment_of(const std::string& text, const std::string& option) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) {
    throw InputError("{}: expected KEY=VALUE, found \"{}\"", option, text);
  }
  return {boost::to_lower_copy(boost::trim_copy(text.substr(0, equals))), text.substr(equals + 1),
          option};
}

Assignments read_platform_file(const std::filesystem::path& path) {
  const std::string text = read_text_file(path);
  Assignments assignments = boost::iequals(path.extension().string(), ".json")
                                ? read_result(text, path.string())
                                : read_toml(text, path.string());
  std::ranges::sort(assignments, {},
                    [](const Assignment& each) { return std::tie(each.key, each.origin); });
  if (const auto twice = std::ranges::adjacent_find(assignments, {}, &Assignment::key);
      twice != assignments.end()) {
    throw InputError("{}: {} is also set at {}", twice[1].origin, twice->key, twice->origin);
  }
  std::erase_if(assignments, [](const Assignment& assignment) {
    if (assignment.key == "format") {
      check_format(assignment.value, assignment.origin);
    }
    return assignment.key == "format" || assignment.key == "description";
  });
  return assignments;
}

}  // namespace memgrove::platforms
