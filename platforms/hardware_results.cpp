#include "platforms/hardware_results.hpp"

#include <boost/json.hpp>

namespace memgrove::platforms {
namespace {

namespace json = boost::json;
using protection::Inventory;
using protection::SynthesisFigures;

json::object block_result(const Inventory::Block& block) {
  const SynthesisFigures* figures = block.figures;
  const auto figure = [figures](auto SynthesisFigures::* field) {
    return figures != nullptr ? json::value(figures->*field) : json::value();
  };
  json::object result{{"name", block.name},
                      {"instances", block.instances},
                      {"runs_as", block.in_rtl ? "rtl" : "twin"},
                      {"gate_equivalents", figure(&SynthesisFigures::gate_equivalents)},
                      {"flip_flops", figure(&SynthesisFigures::flip_flops)},
                      {"critical_path_ps", figure(&SynthesisFigures::critical_path)},
                      {"library", figure(&SynthesisFigures::library)},
                      {"tools", figure(&SynthesisFigures::tools)}};
  if (const protection::CoreDefinition* core = block.core) {
    result["latency"] = core->longest_timing().latency;
    result["interval"] = core->longest_timing().interval;
    result["shares"] = core->shares;
    result["random_bits_per_cycle"] = core->random_bits;
  }
  return result;
}

}  // namespace

json::object hardware_result(const Inventory& inventory) {
  json::array units;
  for (const Inventory::Units& kind : inventory.units) {
    json::array blocks;
    std::ranges::transform(kind.blocks, std::back_inserter(blocks), block_result);
    units.push_back({{"kind", protection::unit_names.at(static_cast<std::size_t>(kind.kind))},
                     {"count", kind.count},
                     {"clock_hz", kind.clock},
                     {"blocks", blocks}});
  }
  const auto total = [&](std::uint64_t SynthesisFigures::* figure) {
    const std::optional<std::uint64_t> sum = inventory.total(figure);
    return sum ? json::value(*sum) : json::value();
  };
  return {{"figures", "synthesised"},
          {"gate_equivalents", total(&SynthesisFigures::gate_equivalents)},
          {"flip_flops", total(&SynthesisFigures::flip_flops)},
          {"random_bits_per_cycle", inventory.random_bits_per_cycle()},
          {"units", units}};
}

}  // namespace memgrove::platforms
