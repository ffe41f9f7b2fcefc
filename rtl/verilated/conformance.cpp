#include "rtl/verilated/conformance.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>

#include "base/errors.hpp"
#include "rtl/verilated/core_bench.hpp"
#include "rtl/verilated/exercise.hpp"
#include "rtl/verilated/known_answers.hpp"

namespace memgrove::rtl {
namespace {

constexpr std::array<std::pair<std::string_view, Exercise>, 5> exercises{{
    {"random inputs", {.jobs = 2000}},
    {"steady timing", {.twin = true}},
    {"back-pressure", {.stalls = true}},
    {"inputs outside the handshake", {.noise = true}},
    {"reset in mid-job", {.stalls = true, .resets = true}},
}};

bool check(ConformanceReport& report, std::string_view name, const std::function<void()>& body) {
  CheckResult& result = report.checks.emplace_back(CheckResult{std::string(name), {}});
  try {
    body();
  } catch (const InputError& error) {
    result.failure = error.what();
  }
  return !result.failure;
}

void check_known_answers(std::string_view block, protection::CoreKind kind, std::uint64_t seed) {
  CoreBench bench(block, kind, seed);
  for (const auto& [input, output] : known_answers(kind)) {
    bench.put(input);
    require_result(kind, input, output, bench.take());
  }
}

}  // namespace

bool ConformanceReport::passed() const {
  return std::ranges::none_of(checks, [](const auto& check) { return check.failure.has_value(); });
}

std::string ConformanceReport::text() const {
  std::string lines = fmt::format("{} as {}", block, protection::describe(kind).name);
  if (measured) {
    lines += fmt::format(": latency {}, interval {}", measured->timing.latency,
                         measured->timing.interval);
    if (measured->rounds_per_step != 0) {
      lines += fmt::format(" for up to {} round(s)", measured->rounds_per_step);
    }
    lines += fmt::format(", {} share(s)", shares);
  }
  for (const auto& [name, failure] : checks) {
    lines += failure ? fmt::format("\n  FAIL  {}: {}", name, *failure) : "\n  pass  " + name;
  }
  return lines + "\n";
}

ConformanceReport conform(std::string_view block, protection::CoreKind kind, std::uint64_t seed) {
  ConformanceReport report{std::string(block), kind};
  if (!check(report, "ports", [&] { report.shares = CoreBench(block, kind).core().shares(); }) ||
      !check(report, "answers", [&] { report.measured = measure_core(block, kind); })) {
    return report;
  }
  check(report, "known answers", [&] { check_known_answers(block, kind, seed); });
  for (const auto& entry : exercises) {
    check(report, entry.first, [&] { exercise(*report.measured, entry.second, seed); });
  }
  return report;
}

std::vector<ConformanceReport> conform(std::string_view core, std::uint64_t seed) {
  std::vector<ConformanceReport> reports;
  std::vector<std::string_view> names;
  const auto consider = [&](std::string_view name, const std::vector<protection::CoreKind>& kinds) {
    names.push_back(name);
    if (name == core) {
      for (const protection::CoreKind kind : kinds) {
        reports.push_back(conform(name, kind, seed));
      }
    }
  };
  for (const protection::CoreDefinition& own : protection::core_catalogue()) {
    consider(own.name, {own.kind});
  }
  for (const protection::UserCore& user : protection::user_cores()) {
    consider(user.name, user.kinds);
  }
  if (reports.empty()) {
    throw InputError("there is no core {}; the cores are {}", core, fmt::join(names, ", "));
  }
  return reports;
}

}  // namespace memgrove::rtl
