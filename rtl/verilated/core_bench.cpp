#include "rtl/verilated/core_bench.hpp"

#include <algorithm>
#include <span>

#include "base/errors.hpp"
#include "crypto/ascon.hpp"
#include "protection/hardware/twin_core.hpp"

namespace memgrove::rtl {
namespace {

using protection::CoreInput;
using protection::CoreKind;
using protection::CoreTiming;
using protection::Cycle;

void fill(std::span<protection::Wide> value, std::size_t bits, Random& random) {
  random.fill({reinterpret_cast<std::uint8_t*>(value.data()), bits / 8});
}

CoreTiming measure(CoreBench& bench, const CoreInput& input) {
  bench.reset();
  const Cycle start = bench.put(input);
  bench.take();
  CoreTiming timing{bench.now() - 1 - start, 1};

  // A core may take a few inputs at once and then pause, so the longest gap counts.
  constexpr int least_gaps = 4;
  const Cycle first = bench.put(input);
  Cycle previous = first;
  for (int gaps = 0; gaps < least_gaps || previous - first <= timing.latency; ++gaps) {
    const Cycle taken = bench.put(input);
    timing.interval = std::max(timing.interval, taken - previous);
    previous = taken;
  }
  return timing;
}

}  // namespace

CoreInput random_input(CoreKind kind, Random& random) {
  CoreInput input{.tweak = random.next(), .decrypt = random.below(2) == 1};
  fill(input.key, protection::describe(kind).key_bits, random);
  fill(input.data, protection::describe(kind).data_bits, random);
  if (kind == CoreKind::aes_encrypt || kind == CoreKind::aes_decrypt) {
    input.key = protection::aes_core_key(input.key[0]);
  } else if (kind == CoreKind::ascon) {
    input.tweak = 1 + random.below(crypto::ascon_max_rounds);
  }
  return input;
}

CoreBench::CoreBench(std::string_view block, CoreKind kind, std::uint64_t seed,
                     const std::optional<Waveform>& waveform)
    : domain_(waveform), model_(domain_.add(block, "core")), core_(model_, kind, seed) {}

Cycle CoreBench::put(const CoreInput& input) {
  for (Cycle waited = 0; waited < core_patience; ++waited) {
    const bool taken = core_.ready(true);
    core_.tick(&input, true);
    clock();
    if (taken) {
      return now_ - 1;
    }
  }
  give_up(false);
}

protection::CoreData CoreBench::take() {
  for (Cycle waited = 0; waited < core_patience; ++waited) {
    const protection::CoreData* offered = core_.result();
    const protection::CoreData result = offered != nullptr ? *offered : protection::CoreData{};
    core_.tick(nullptr, true);
    clock();
    if (offered != nullptr) {
      return result;
    }
  }
  give_up(true);
}

void CoreBench::give_up(bool answer) const {
  throw InputError("core {} did not {} within {} cycles", model_.block(),
                   answer ? "answer" : "become ready", core_patience);
}

protection::CoreDefinition measure_core(std::string_view block, CoreKind kind) {
  CoreBench bench(block, kind);
  Random random(0, Stream::test);
  CoreInput input = random_input(kind, random);
  protection::CoreDefinition core{std::string(block), kind, {}};
  core.shares = bench.core().shares();
  core.random_bits = bench.core().random_bits();
  if (kind != CoreKind::ascon) {
    core.timing = measure(bench, input);
    return core;
  }
  for (input.tweak = 1; input.tweak <= crypto::ascon_max_rounds; ++input.tweak) {
    core.timing_by_rounds.push_back(measure(bench, input));
  }
  core.timing = core.timing_by_rounds.front();
  core.rounds_per_step = std::ranges::count(core.timing_by_rounds, core.timing);
  return core;
}

}  // namespace memgrove::rtl
