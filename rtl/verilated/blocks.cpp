#include "rtl/verilated/blocks.hpp"

#include <fmt/ranges.h>

#include <functional>
#include <map>
#include <ranges>

#include "base/errors.hpp"
#include "rtl/verilated/core_bench.hpp"

namespace memgrove::rtl {
namespace {

struct Block {
  ModelFactory factory;
  std::string_view mixed;
};

auto& factories() {
  static std::map<std::string, Block, std::less<>> by_name;
  return by_name;
}

std::vector<protection::CoreKind> parse_kinds(std::string_view list) {
  const std::string padded = fmt::format(",{},", list);
  std::vector<protection::CoreKind> kinds;
  for (std::size_t index = 0; index < protection::core_kinds; ++index) {
    const auto kind = static_cast<protection::CoreKind>(index);
    if (padded.contains(fmt::format(",{},", protection::describe(kind).name))) {
      kinds.push_back(kind);
    }
  }
  return kinds;
}

}  // namespace

bool register_block(std::string_view name, ModelFactory factory, std::string_view kinds,
                    std::string_view mixed) {
  if (!kinds.empty()) {
    protection::add_user_core(
        {std::string(name), parse_kinds(kinds), std::bind_front(measure_core, std::string(name))});
  }
  return factories().emplace(name, Block{factory, mixed}).second;
}

std::vector<std::string> block_names() {
  return {std::from_range, std::views::keys(factories())};
}

ModelFactory find_block(std::string_view name) {
  const auto found = factories().find(name);
  if (found == factories().end()) {
    throw InputError("there is no RTL block {}; the blocks are {}", name,
                     fmt::join(block_names(), ", "));
  }
  return found->second.factory;
}

void check_registers(std::string_view name) {
  if (const std::string_view mixed = factories().find(name)->second.mixed; !mixed.empty()) {
    throw InputError(
        "in RTL block {}, one name is both a register and a wire: {}. Give the register "
        "a name of its own, so that its flip-flops can be sampled",
        name, mixed);
  }
}

}  // namespace memgrove::rtl
