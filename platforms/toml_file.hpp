// What platform files and studies share. All of these throw InputError.
#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <string>
#include <vector>

namespace memgrove::platforms {

struct TomlEntry {
  std::string key;  // Dotted, and in lower case.
  const toml::node* node;
};

std::string read_text_file(const std::filesystem::path& path);
toml::table parse_toml(const std::string& text, const std::string& file);

// The values of a table and of the tables in it, in the order of the file.
std::vector<TomlEntry> entries_of(const toml::table& table);
// Such as "mine.toml:12".
std::string origin_of(const toml::node& node, const std::string& file);
// As `--set` would take it.
std::string text_of(const toml::node& node, const std::string& origin);

void check_format(const std::string& format, const std::string& origin);

}  // namespace memgrove::platforms
