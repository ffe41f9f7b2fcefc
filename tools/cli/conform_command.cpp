#include <fmt/core.h>

#include <boost/json.hpp>

#include "cli/commands.hpp"
#include "platforms/results.hpp"
#include "rtl/verilated/conformance.hpp"

namespace memgrove::cli {

int conform_command(const Invocation& invocation) {
  namespace json = boost::json;
  const platforms::PlatformSettings settings = invocation.configuration().resolved();
  json::array reports;
  bool passed = true;
  for (const rtl::ConformanceReport& report : rtl::conform(invocation.file, settings.seed)) {
    fmt::print(invocation.listing(), "{}", report.text());
    passed = passed && report.passed();
    json::array checks;
    for (const rtl::CheckResult& check : report.checks) {
      checks.push_back({{"name", check.name},
                        {"failure", check.failure ? json::value(*check.failure) : json::value()}});
    }
    const auto cycles = [&](protection::Cycle protection::CoreTiming::* field) {
      return report.measured ? json::value(report.measured->timing.*field) : json::value();
    };
    reports.push_back({{"kind", protection::describe(report.kind).name},
                       {"latency", cycles(&protection::CoreTiming::latency)},
                       {"interval", cycles(&protection::CoreTiming::interval)},
                       {"checks", checks}});
  }
  json::object result = platforms::result_header("conform", settings);
  result.insert({{"figures", "simulated"},
                 {"core", invocation.file},
                 {"passed", passed},
                 {"kinds", reports}});
  invocation.save(result);
  return passed ? exit_success : exit_failure;
}

}  // namespace memgrove::cli
