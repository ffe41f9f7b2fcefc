#include "rtl/verilated/blocks.hpp"

#include <fmt/ranges.h>

#include <functional>
#include <map>
#include <ranges>

#include "base/errors.hpp"
#include "rtl/verilated/core_bench.hpp"

namespace memgrove::rtl {
namespace {

auto& factories() {
  static std::map<std::string, ModelFactory, std::less<>> by_name;
  return by_name;
}

std::vector<protection::CoreKind> parse_kinds(std::string_view list) {
  const std::string padded = fmt::format(",{},", list);
  std::vector<protection::CoreKind> kinds;
  for (std::size_t index = 0; index < protection::core_kinds; ++index) {
    const auto kind = static_cast<protection::CoreKind>(index);
    if (padded.find(fmt::format(",{},", protection::describe(kind).name)) != std::string::npos) {
      kinds.push_back(kind);
    }
  }
  return kinds;
}

}  // namespace

bool register_block(std::string_view name, ModelFactory factory, std::string_view kinds) {
  if (!kinds.empty()) {
    protection::add_user_core(
        {std::string(name), parse_kinds(kinds), std::bind_front(measure_core, std::string(name))});
  }
  return factories().emplace(name, factory).second;
}

std::vector<std::string> block_names() {
  const auto names = std::views::keys(factories());
  return {names.begin(), names.end()};
}

ModelFactory find_block(std::string_view name) {
  const auto found = factories().find(name);
  if (found == factories().end()) {
    throw InputError("there is no RTL block {}; the blocks are {}", name,
                     fmt::join(block_names(), ", "));
  }
  return found->second;
}

}  // namespace memgrove::rtl
