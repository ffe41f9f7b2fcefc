#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/errors.hpp"

namespace memgrove::platforms {

// The version of platform files and of results.
inline constexpr int file_format = 1;

struct Assignment {
  std::string key;  // In lower case.
  std::string value;
  std::string origin;  // Such as "mine.toml:12".

  bool operator==(const Assignment&) const = default;
};

using Assignments = std::vector<Assignment>;

// From an option's KEY=VALUE. Throws InputError.
Assignment assignment_of(const std::string& text, const std::string& option);

// Puts `origin` in front of any InputError that the action throws.
template <typename Action>
void blaming(const std::string& origin, const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    throw InputError("{}: {}", origin, error.what());
  }
}

// Reads a TOML platform file, or the `config` of a result if the name ends in .json. Throws
// InputError.
Assignments read_platform_file(const std::filesystem::path& path);

}  // namespace memgrove::platforms
