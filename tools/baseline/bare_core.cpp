// The benchmark's baseline for leakage assessment: a Verilated core that only takes random inputs,
// one at a time, with its generators if it is masked.
//
// Usage: bare_core CORE INPUTS

#include <string>

#include "rtl/verilated/core_bench.hpp"

int main(int argc, char** argv) {
  using namespace memgrove;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto cores = protection::core_catalogue();
  const auto core = std::ranges::find(cores, words.at(0), &protection::CoreDefinition::name);
  if (core == cores.end()) {
    return 1;
  }
  rtl::CoreBench bench(core->name, core->kind);
  Random random(1, Stream::leakage);
  protection::CoreInput input = rtl::random_input(core->kind, random);
  for (std::uint64_t left = std::stoull(words.at(1)); left > 0; --left) {
    bench.put(input);
    input.data = bench.take();
  }
  return 0;
}
