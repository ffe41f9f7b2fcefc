#include "leakage/t_test.hpp"

#include <boost/math/distributions/normal.hpp>
#include <functional>

namespace memgrove::leakage {
namespace {

// Below this a variance is only the error of the arithmetic, since samples are whole numbers.
constexpr double no_variance = 1e-9;
// That of rounding to whole numbers. It stands in where neither class varies.
constexpr double rounding_variance = 1.0 / 12;

}  // namespace

double threshold_for(std::size_t statistics) {
  const double tail = 1e-5 / 2 / static_cast<double>(statistics);
  return std::max(4.5, quantile(complement(boost::math::normal(), tail)));
}

TTest::TTest(std::span<const Sample> origin) : origin_(origin.begin(), origin.end()) {
  for (Class& traces : classes_) {
    traces.sums.fill(std::vector<double>(origin.size()));
  }
}

void TTest::add(const Traces& traces) {
  std::vector<double> deviation(origin_.size());
  std::vector<double> power(origin_.size());
  for (std::size_t trace = 0; trace < traces.records.size(); ++trace) {
    Class& into = classes_.at(traces.records[trace].label);
    ++into.count;
    std::ranges::transform(traces.power(trace), origin_, deviation.begin(), std::minus());
    power = deviation;
    for (std::vector<double>& sums : into.sums) {
      for (std::size_t sample = 0; sample < power.size(); ++sample) {
        sums[sample] += power[sample];
        power[sample] *= deviation[sample];
      }
    }
  }
}

void TTest::merge(const TTest& other) {
  for (std::size_t label = 0; label < classes_.size(); ++label) {
    classes_[label].count += other.classes_[label].count;
    for (unsigned power = 0; power < powers; ++power) {
      std::vector<double>& sums = classes_[label].sums[power];
      std::ranges::transform(sums, other.classes_[label].sums[power], sums.begin(), std::plus());
    }
  }
}

TTest::Estimate TTest::estimate(const Class& traces, std::size_t sample, unsigned order) const {
  const auto count = static_cast<double>(traces.count);
  std::array<double, powers + 1> central{1};
  for (unsigned power = 1; power <= powers; ++power) {
    central[power] = traces.sums[power - 1][sample] / count;
  }
  // Moves the moments from the origin to the mean, by Horner's rule for the binomial theorem.
  const double mean = central[1];
  for (unsigned lowest = 1; lowest <= powers; ++lowest) {
    for (unsigned power = powers; power >= lowest; --power) {
      central[power] -= mean * central[power - 1];
    }
  }
  if (central[2] < no_variance) {
    return {order == 1 ? mean : 0, 0};
  }
  const double scale = order > 2 ? std::pow(central[2], order / 2.0) : 1;
  const double spread = central[2UL * order] - central[order] * central[order];
  return {order == 1 ? mean : central[order] / scale,
          std::max(spread, 0.0) / (scale * scale) * count / (count - 1)};
}

std::vector<double> TTest::t(unsigned order) const {
  std::vector<double> values(origin_.size());
  const auto& [fixed, random] = classes_;
  for (std::size_t sample = 0; sample < values.size() && fixed.count > 1 && random.count > 1;
       ++sample) {
    Estimate first = estimate(fixed, sample, order);
    Estimate second = estimate(random, sample, order);
    if (first.variance + second.variance < no_variance) {
      first.variance = second.variance = rounding_variance;
    }
    values[sample] = (first.mean - second.mean) / std::sqrt(first.variance / double(fixed.count) +
                                                            second.variance / double(random.count));
  }
  return values;
}

double TTest::largest_t(unsigned order) const {
  const auto [least, most] = std::ranges::minmax(t(order));
  return std::max(most, -least);
}

}  // namespace memgrove::leakage
