#pragma once

#include <array>

#include "leakage/traces.hpp"

namespace memgrove::leakage {

// The value that none of so many standard normal statistics exceeds by chance, but once in 100,000
// assessments. It is never below the customary 4.5.
double threshold_for(std::size_t statistics);

// Welch's t between two classes of traces at each sample, in one pass. Order 2 tests the squares of
// the centred samples, and orders 3 and 4 the powers of the standardised ones (Schneider and
// Moradi, CHES 2015).
class TTest {
 public:
  static constexpr unsigned orders = 4;

  // Sums are taken about `origin`, a typical trace, which keeps the high powers precise.
  explicit TTest(std::span<const Sample> origin);

  void add(const Traces& traces);
  // The other has the same origin.
  void merge(const TTest& other);

  // Zero until each class has two traces.
  std::vector<double> t(unsigned order) const;
  double largest_t(unsigned order) const;

 private:
  static constexpr unsigned powers = 2 * orders;

  struct Class {
    std::uint64_t count = 0;
    // By power, from 1, and then by sample.
    std::array<std::vector<double>, powers> sums;
  };
  struct Estimate {
    double mean;
    double variance;
  };

  Estimate estimate(const Class& traces, std::size_t sample, unsigned order) const;

  std::vector<double> origin_;
  std::array<Class, 2> classes_;
};

}  // namespace memgrove::leakage
