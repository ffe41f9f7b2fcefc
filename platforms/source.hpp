#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace memgrove::platforms {

// What drives the platform.
struct Source {
  enum class Kind { workload, program, traffic, trace };

  Kind kind = Kind::workload;
  // A workload's or a pattern's name, or a program's or a trace's path.
  std::string name{};
  std::vector<std::string> arguments{};
  // The host directories that a program may see.
  std::vector<std::filesystem::path> directories{};
  // If set, a copy of the trace to read in its place.
  std::filesystem::path copy{};

  bool is_program() const { return kind == Kind::workload || kind == Kind::program; }
};

inline constexpr std::array source_kind_names{"workload", "program", "traffic", "trace"};

}  // namespace memgrove::platforms
