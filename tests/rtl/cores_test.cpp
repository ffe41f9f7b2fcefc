#include "rtl/verilated/conformance.hpp"
#include "rtl/verilated/exercise.hpp"
#include "support/catch.hpp"

namespace memgrove::rtl {
namespace {

using protection::CoreDefinition;

TEST_CASE("every core conforms, and has the timing that the catalogue says") {
  for (const CoreDefinition& core : protection::core_catalogue()) {
    const ConformanceReport report = conform(core.name, 1).at(0);
    INFO(report.text());
    CHECK(report.passed());
    CHECK(report.measured == core);
  }
}

TEST_CASE("every core matches its twin in every cycle, under stalls, noise and resets") {
  for (const CoreDefinition& core : protection::core_catalogue()) {
    INFO(core.name);
    CHECK_NOTHROW(exercise(
        core, {.jobs = 1000, .stalls = true, .noise = true, .resets = true, .twin = true}, 2));
  }
}

}  // namespace
}  // namespace memgrove::rtl
