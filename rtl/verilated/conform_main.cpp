// The test that memgrove_core adds for a core. Its arguments are the names of cores.
#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <span>

#include "rtl/verilated/conformance.hpp"

int main(int count, char** arguments) {
  try {
    bool passed = count > 1;
    for (const char* name : std::span(arguments, count).subspan(1)) {
      for (const auto& report : memgrove::rtl::conform(name, 1)) {
        fmt::print("{}", report.text());
        passed = passed && report.passed();
      }
    }
    return passed ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
