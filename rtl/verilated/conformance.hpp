// Tests a Verilated block against the core contract of docs/cores.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protection/hardware/core_catalogue.hpp"

namespace memgrove::rtl {

struct CheckResult {
  std::string name;
  std::optional<std::string> failure;
};

struct ConformanceReport {
  std::string block;
  protection::CoreKind kind;
  std::size_t shares = 0;
  // Absent if the ports are wrong or the core is stuck. No further checks are then run.
  std::optional<protection::CoreDefinition> measured{};
  std::vector<CheckResult> checks{};

  bool passed() const;
  // The timing and a line for each check.
  std::string text() const;
};

ConformanceReport conform(std::string_view block, protection::CoreKind kind, std::uint64_t seed);

// A report for each kind that a core, ours or a user's, provides. Throws InputError if there is no
// core of that name.
std::vector<ConformanceReport> conform(std::string_view core, std::uint64_t seed);

}  // namespace memgrove::rtl
