#pragma once

#include "leakage/leak_model.hpp"

namespace memgrove::leakage {

// Correlation power analysis of the last key, in one pass. Only `judge` sees the key.
class Correlation {
 public:
  struct Verdict {
    // Those whose right guess came first and stood out from chance.
    std::size_t key_bytes_recovered = 0;
    // The logarithm of the product of the right guesses' ranks: 0 if all came first.
    double rank_bits = 0;
  };

  // The arguments must outlive it.
  Correlation(const LastRound& round, const LeakModel& model);

  void add(const Traces& traces);
  void merge(const Correlation& other);

  // Those in which what is seen varies.
  std::uint64_t traces() const { return count_; }
  Verdict judge(const protection::CoreKey& key) const;

 private:
  // Over the traces: the sample and its square, and for each guess the toggles, their square and
  // their product with the sample.
  struct Sums {
    std::int64_t power = 0;
    std::int64_t power_squared = 0;
    std::vector<std::int64_t> toggles{};
    std::vector<std::int64_t> toggles_squared{};
    std::vector<std::int64_t> products{};
  };

  std::vector<double> correlations(const Sums& sums) const;

  const LastRound& round_;
  const LeakModel& model_;
  std::uint64_t count_ = 0;
  std::vector<Sums> sums_;
};

}  // namespace memgrove::leakage
