#include "platforms/toml_file.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cstring>
#include <fstream>

#include "base/errors.hpp"
#include "base/quantity.hpp"
#include "base/units.hpp"
#include "platforms/platform_file.hpp"

namespace memgrove::platforms {
namespace {

constexpr std::size_t largest_file = mib;
// The TOML parser recurses once for each part of a dotted key.
constexpr std::ptrdiff_t most_dots = 4000;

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

}  // namespace memgrove::platforms
