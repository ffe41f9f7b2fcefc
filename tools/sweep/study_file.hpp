// The values in a study's TOML. Whatever is refused throws InputError, with its line.
#pragma once

#include <algorithm>

#include "base/errors.hpp"
#include "base/parameters.hpp"
#include "platforms/toml_file.hpp"

namespace memgrove::sweep {

using Strings = std::vector<std::string>;

// The items of a list, or the one value that stands in its place.
inline std::vector<const toml::node*> items_of(const toml::node* node) {
  if (node == nullptr || !node->is_array()) {
    return node == nullptr ? std::vector<const toml::node*>() : std::vector{node};
  }
  std::vector<const toml::node*> items;
  for (const toml::node& item : *node->as_array()) {
    items.push_back(&item);
  }
  return items;
}

inline void require_one_of(const std::string& word, const Strings& known,
                           const std::string& origin) {
  if (!std::ranges::contains(known, word)) {
    throw InputError("{}: \"{:.100}\" is unknown here; the nearest is {}", origin, word,
                     nearest_name(word, known));
  }
}

struct StudyFile {
  std::string origin(const toml::node& node) const {
    return platforms::origin_of(node, path.string());
  }

  std::string text(const toml::node& node) const { return platforms::text_of(node, origin(node)); }

  std::string text_or_empty(const toml::table& in, const char* key) const {
    return in.contains(key) ? text(*in.get(key)) : "";
  }

  Strings texts(const toml::node* node) const {
    Strings all;
    for (const toml::node* item : items_of(node)) {
      all.push_back(text(*item));
    }
    return all;
  }

  double number(const toml::node& node) const {
    if (!node.is_number()) {
      throw InputError("{}: expected a number", origin(node));
    }
    return node.is_integer() ? static_cast<double>(**node.as_integer())
                             : **node.as_floating_point();
  }

  const toml::table& table(const toml::node& node) const {
    if (!node.is_table()) {
      throw InputError("{}: expected a table", origin(node));
    }
    return *node.as_table();
  }

  std::vector<platforms::TomlEntry> entries(const toml::node* node) const {
    return node == nullptr ? std::vector<platforms::TomlEntry>()
                           : platforms::entries_of(table(*node));
  }

  void check_keys(const toml::table& in, const Strings& known) const {
    for (const auto& [key, node] : in) {
      require_one_of(std::string(key.str()), known, origin(node));
    }
  }

  // A path that the study names.
  std::filesystem::path beside(const std::string& name) const {
    return std::filesystem::absolute(path.parent_path() / name).lexically_normal();
  }

  std::filesystem::path path;
};

}  // namespace memgrove::sweep
