// The power model against synthesis, and the statistics against hand arithmetic.

#include "leakage/t_test.hpp"
#include "protection/hardware/synthesis_figures.hpp"
#include "rtl/verilated/blocks.hpp"
#include "rtl/verilated/core_bench.hpp"
#include "rtl/verilated/toggle_counter.hpp"
#include "support/catch.hpp"

namespace memgrove::leakage {
namespace {

// Traces of one sample.
TTest t_test_of(const std::vector<Sample>& fixed, const std::vector<Sample>& random) {
  Traces traces{1};
  for (const auto& [label, samples] : {std::pair{0, fixed}, {1, random}}) {
    traces.records.resize(traces.records.size() + samples.size(), {std::uint16_t(label)});
    traces.samples.insert(traces.samples.end(), samples.begin(), samples.end());
  }
  TTest test(std::array<Sample, 1>{100});
  test.add(traces);
  return test;
}

TEST_CASE("The flip-flops that are sampled are those that synthesis finds") {
  for (const std::string& block : rtl::block_names()) {
    if (const protection::SynthesisFigures* figures = protection::synthesised(block)) {
      INFO(block);
      rtl::ClockDomain domain;
      const std::size_t bits = domain.flip_flops(domain.add(block, "block")).bits;
      // Synthesis drops registers that nothing reads, and copies the read pointer of a queue.
      CHECK(bits + 16 >= figures->flip_flops);
      CHECK(bits <= figures->flip_flops + figures->flip_flops / 8 + 16);
    }
  }
}

TEST_CASE("Power is the Hamming distance of the registers") {
  rtl::ClockDomain domain;
  rtl::RtlCore core(domain.add("multiplier", "core"), protection::CoreKind::multiplier);
  rtl::ToggleCounter toggles(domain.flip_flops());
  const auto multiply_by_one = [&](Wide value) {
    const protection::CoreInput input{{1}, {value}};
    core.tick(&input, true);
    domain.clock(0, nanosecond);
    return toggles.count();
  };
  // The first result also raises the valid flag.
  CHECK(multiply_by_one(0xff) == 8 + 1);
  CHECK(multiply_by_one(0xff) == 0);
  CHECK(multiply_by_one(0xf00000000000000f) == 4 + 4);
}

TEST_CASE("Welch's t matches hand arithmetic") {
  // Means 2 and 6, and variances 1 and 16.
  const TTest test = t_test_of({1, 2, 3}, {2, 6, 10});
  CHECK(test.t(1)[0] == Approx(-4 / std::sqrt(17.0 / 3)));
  // The squares are 1, 0, 1 and 16, 0, 16.
  CHECK(test.t(2)[0] == Approx(-10 / std::sqrt((1.0 / 3 + 256.0 / 3) / 3)));
  // Standardised, the classes are the same.
  CHECK(test.largest_t(3) == Approx(0).margin(1e-4));
}

TEST_CASE("A sample with no variance gives a finite t") {
  for (unsigned order = 1; order <= TTest::orders; ++order) {
    CHECK(t_test_of({7, 7, 7}, {7, 7, 7}).largest_t(order) == 0);
    CHECK(t_test_of({7}, {1, 2, 3}).largest_t(order) == 0);
    CHECK(std::isfinite(t_test_of({7, 7, 7}, {1, 2, 9}).largest_t(order)));
  }
  const double apart =
      t_test_of(std::vector<Sample>(50, 7), std::vector<Sample>(50, 8)).largest_t(1);
  CHECK(std::isfinite(apart));
  CHECK(apart > threshold_for(1));
}

TEST_CASE("The threshold grows with the samples") {
  CHECK(threshold_for(1) == 4.5);
  // The normal distribution has 5e-9 above 5.7307.
  CHECK(threshold_for(1000) == Approx(5.7307).margin(1e-3));
}

}  // namespace
}  // namespace memgrove::leakage
