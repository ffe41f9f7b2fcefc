// What sets masked cores apart. tests/rtl checks their results and timing with every other core's.

#include <boost/algorithm/hex.hpp>
#include <set>

#include "leakage/t_test.hpp"
#include "protection/hardware/synthesis_figures.hpp"
#include "protection/hardware/twin_core.hpp"
#include "rtl/verilated/core_bench.hpp"
#include "rtl/verilated/toggle_counter.hpp"
#include "support/catch.hpp"

namespace memgrove::rtl {
namespace {

using protection::CoreDefinition;
using protection::CoreInput;
using protection::CoreKind;
using protection::CoreMasking;
using Data = std::vector<std::uint8_t>;

const CoreDefinition& chosen(CoreKind kind, CoreMasking masking, const char* core = "auto") {
  return protection::select_core(kind, {.core = core, .masking = masking});
}

Data copy_of(ConstBytes bytes) {
  return {bytes.begin(), bytes.end()};
}

struct Bench {
  Bench(const CoreDefinition& definition, Randomness randomness, std::uint64_t seed = 1)
      : core(make_core(domain, definition, "core", seed, randomness)) {}

  // Gives what a port holds in this cycle.
  Data cycle(const CoreInput& input, std::string_view port) {
    core->tick(&input, true);
    domain.clock(0, 0);
    return copy_of(core->model().port(port));
  }

  ClockDomain domain;
  std::unique_ptr<RtlCore> core;
};

std::string key_stream(std::string_view key, std::string_view iv, int words) {
  ClockDomain domain;
  Model& model = domain.add(protection::generator_block, "generator");
  boost::algorithm::unhex(key, model.port("key_i").begin());
  boost::algorithm::unhex(iv, model.port("iv_i").begin());
  domain.reset();
  std::string stream;
  for (int cycle = 0; cycle < MaskGenerator::warm_up_cycles + words; ++cycle) {
    if (cycle >= MaskGenerator::warm_up_cycles) {
      boost::algorithm::hex(copy_of(model.port("random_o")), std::back_inserter(stream));
    }
    domain.clock(0, 0);
  }
  return stream;
}

// The largest first-order t of any register in any cycle, each register being probed alone and
// without noise. The key varies with the data, and a trace loads its job over an earlier one of its
// class, which idle cycles with that job on the inputs have followed.
double largest_register_t(const CoreDefinition& definition, Randomness randomness) {
  constexpr int traces = 300;
  constexpr protection::Cycle idle_cycles = 12;
  Bench bench(definition, randomness);
  std::vector<ToggleCounter> registers;
  for (const ConstBytes storage : bench.domain.flip_flops(bench.core->model()).storage) {
    registers.emplace_back(std::vector{storage});
  }

  Random random(2, Stream::test);
  const CoreInput fixed = random_input(definition.kind, random);
  const protection::Cycle latency = definition.timing_for(fixed).latency;
  const auto run = [&](std::uint16_t label, std::vector<leakage::Sample>& samples) {
    CoreInput input = label == 0 ? fixed : random_input(definition.kind, random);
    input.tweak = fixed.tweak;
    for (protection::Cycle cycle = 0; cycle < latency + idle_cycles; ++cycle) {
      bench.core->tick(&input, true);
      bench.core->model().port("in_valid_i")[0] = cycle == 0 ? 1 : 0;
      bench.domain.clock(0, 0);
      for (ToggleCounter& toggles : registers) {
        samples.push_back(static_cast<leakage::Sample>(toggles.count()));
      }
    }
  };

  leakage::Traces set{(latency + idle_cycles) * registers.size()};
  std::vector<leakage::Sample> discarded;
  for (std::uint16_t label = 0; label < 2; ++label) {
    run(label, discarded);
    for (int trace = 0; trace < traces; ++trace) {
      run(label, set.samples);
      set.records.push_back({label});
    }
  }
  leakage::TTest test(set.power(0));
  test.add(set);
  return test.largest_t(1);
}

TEST_CASE("the generator gives Trivium's key stream") {
  // eSTREAM's vector 0 of set 1, and of set 6.
  CHECK(key_stream("80000000000000000000", "00000000000000000000", 4) ==
        "38EB86FF730D7A9CAF8DF13A4420540DBB7B651464C87501552041C249F29A64");
  CHECK(key_stream("0053A6F94C9FF24598EB", "0D74DB42A91077DE45AC", 2) ==
        "F4CD954A717F26A7D6930830C4E7CF08");
}

TEST_CASE("every bit of random_i is fresh, also after a reset, and follows from the seed") {
  const CoreDefinition& core = chosen(CoreKind::aes_encrypt, CoreMasking::dom1);
  constexpr int cycles = 400;
  Bench bench(core, Randomness::fresh);
  Bench same(core, Randomness::fresh);
  Bench other(core, Randomness::fresh, 2);
  std::set<Data> words;
  std::vector<int> ones(8 * bench.core->model().port("random_i").size());
  for (int cycle = 0; cycle < cycles; ++cycle) {
    const Data bits = bench.cycle({}, "random_i");
    REQUIRE(same.cycle({}, "random_i") == bits);
    for (const Data& each : {bits, other.cycle({}, "random_i")}) {
      words.emplace(each.begin(), each.begin() + 8);
      words.emplace(each.begin() + 8, each.begin() + 16);
    }
    for (std::size_t bit = 0; bit < ones.size(); ++bit) {
      ones[bit] += (bits[bit / 8] >> (bit % 8)) & 1;
    }
    if (cycle % 100 == 0) {
      bench.domain.reset();
    }
  }
  CHECK(words.size() == std::size_t{4} * cycles);
  REQUIRE(ones.size() == core.random_bits);
  // Five standard deviations.
  CHECK(std::ranges::min(ones) > cycles / 2 - 50);
  CHECK(std::ranges::max(ones) < cycles / 2 + 50);
}

TEST_CASE("randomness can be made zero, or the same for every job") {
  const CoreDefinition& core = chosen(CoreKind::aes_encrypt, CoreMasking::dom1, "serial");
  const CoreInput input{protection::aes_core_key(1), {0xff}};
  for (const std::string_view port : {"random_i", "key_i", "data_i"}) {
    INFO(port);
    const auto values = [&](Randomness randomness) {
      Bench bench(core, randomness);
      std::set<Data> seen;
      for (protection::Cycle cycle = 0; cycle < 2 * core.timing.latency; ++cycle) {
        const Data value = bench.cycle(input, port);
        const auto share_bytes = static_cast<std::ptrdiff_t>(value.size() / 2);
        seen.emplace(value.begin() + (port == "random_i" ? 0 : share_bytes), value.end());
      }
      return seen;
    };
    const std::set<Data> zero = values(Randomness::zero);
    REQUIRE(zero.size() == 1);
    CHECK(std::ranges::max(*zero.begin()) == 0);
    CHECK(values(Randomness::repeated).size() == 1);
    CHECK(values(Randomness::repeated) != zero);
    CHECK(values(Randomness::fresh).size() > core.timing.latency);
  }
}

TEST_CASE("no register of a masked core gives away key or data, unless the masks repeat") {
  // Chance exceeds this in one of some 100,000 statistics about once in 1,000 seeds.
  constexpr double threshold = 6;
  for (const CoreDefinition& core : protection::core_catalogue()) {
    if (core.shares > 1) {
      INFO(core.name);
      CHECK(largest_register_t(core, Randomness::fresh) < threshold);
    }
  }
  for (const CoreKind kind : {CoreKind::aes_decrypt, CoreKind::ascon, CoreKind::aes_sbox}) {
    for (const Randomness randomness : {Randomness::zero, Randomness::repeated}) {
      CHECK(largest_register_t(chosen(kind, CoreMasking::dom1), randomness) > 2 * threshold);
    }
  }
}

TEST_CASE("synthesis finds the flip-flops of a masked core that are sampled") {
  for (const CoreDefinition& core : protection::core_catalogue()) {
    if (core.shares > 1) {
      INFO(core.name);
      const Bench bench(core, Randomness::zero);
      const protection::SynthesisFigures* figures = protection::synthesised(core.name);
      REQUIRE(figures != nullptr);
      // One bit of a byte is the same in the tower's basis. Where the key's last word goes straight
      // into four S-boxes, Yosys merges their copy of that bit with the key register's.
      const std::size_t merged = core.name.starts_with("aes-encrypt-round") ? 4 * core.shares : 0;
      CHECK(figures->flip_flops + merged == bench.domain.flip_flops(bench.core->model()).bits);
    }
  }
}

TEST_CASE("engine.masking replaces AES and Ascon, and nothing else") {
  CHECK(chosen(CoreKind::aes_encrypt, CoreMasking::none).name == "aes-encrypt-pipelined");
  CHECK(chosen(CoreKind::aes_encrypt, CoreMasking::dom3).name == "aes-encrypt-round-dom3");
  CHECK(chosen(CoreKind::aes_decrypt, CoreMasking::ti).name == "aes-decrypt-serial-ti");
  CHECK(chosen(CoreKind::ascon, CoreMasking::dom2, "serial").name == "ascon-dom2");
  CHECK(chosen(CoreKind::aes4, CoreMasking::ti).name == "aes4-serial");
  CHECK(chosen(CoreKind::prince, CoreMasking::dom1).name == "prince-pipelined");
  CHECK(chosen(CoreKind::multiplier, CoreMasking::dom1).name == "multiplier");
}

TEST_CASE("a user's core stands in for a masked one only if it has the shares") {
  CHECK(chosen(CoreKind::aes_encrypt, CoreMasking::dom1, "test-two-shares").shares == 2);
  CHECK(chosen(CoreKind::ascon, CoreMasking::dom1, "test-two-shares").name == "ascon-dom1");
  CHECK(chosen(CoreKind::aes_encrypt, CoreMasking::dom1, "example-multiplier").name ==
        "aes-encrypt-round-dom1");
  CHECK(chosen(CoreKind::multiplier, CoreMasking::dom1, "example-multiplier").shares == 1);
  CHECK_THROWS_WITH(chosen(CoreKind::aes_encrypt, CoreMasking::dom1, "test-extra-stage"),
                    "engine.masking: dom1 needs 2 shares, and the core test-extra-stage has 1");
  CHECK_THROWS_WITH(chosen(CoreKind::aes_encrypt, CoreMasking::dom2, "test-two-shares"),
                    ContainsSubstring("needs 3 shares"));
}

}  // namespace
}  // namespace memgrove::rtl
