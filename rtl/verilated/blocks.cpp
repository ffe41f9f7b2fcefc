#include "rtl/verilated/blocks.hpp"

#include <fmt/ranges.h>

#include <map>
#include <ranges>

#include "base/errors.hpp"

namespace memgrove::rtl {
namespace {

auto& factories() {
  static std::map<std::string, ModelFactory, std::less<>> by_name;
  return by_name;
}

}  // namespace

bool register_block(std::string_view name, ModelFactory factory, std::string_view /*kinds*/) {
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
