#include "leakage/correlation.hpp"

#include <functional>

#include "leakage/t_test.hpp"

namespace memgrove::leakage {
namespace {

// In arithmetic that the compiler can do for many guesses at once.
constexpr std::int16_t weight(std::uint16_t bits) {
  bits -= bits >> 1 & 0x5555;
  bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
  bits = (bits + (bits >> 4)) & 0x0f0f;
  return static_cast<std::int16_t>((bits + (bits >> 8)) & 0x1f);
}

// Narrow sums are quicker, and hold this many traces.
constexpr std::size_t batch = 127;

template <typename Addend>
void add_into(std::vector<std::int64_t>& sums, const std::vector<Addend>& addends) {
  std::ranges::transform(sums, addends, sums.begin(), std::plus());
}

}  // namespace

Correlation::Correlation(const LastRound& round, const LeakModel& model)
    : round_(round), model_(model) {
  const std::vector<std::int64_t> zeros(round.guesses());
  sums_.assign(model.targets.size(), {0, 0, zeros, zeros, zeros});
}

void Correlation::add(const Traces& traces) {
  std::vector<std::pair<Known, std::span<const Sample>>> used;
  for (std::size_t trace = 0; trace < traces.records.size(); ++trace) {
    if (traces.records[trace].varies) {
      used.emplace_back(Known(round_, traces.records[trace].seen), traces.power(trace));
    }
  }
  count_ += used.size();
  const std::size_t guesses = round_.guesses();
  std::vector<std::uint16_t> bits(guesses);
  for (std::size_t first = 0; first < used.size(); first += batch) {
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      const Target& target = model_.targets[i];
      std::vector<std::int16_t> toggles(guesses);
      std::vector<std::int16_t> squares(guesses);
      std::vector<std::int32_t> products(guesses);
      for (const auto& [known, power] :
           std::span(used).subspan(first, std::min(batch, used.size() - first))) {
        const Sample sample = power[target.sample];
        sums_[i].power += sample;
        sums_[i].power_squared += std::int64_t{sample} * sample;
        with_toggles(round_, target, known, [&](auto toggling) {
          for (std::size_t guess = 0; guess < guesses; ++guess) {
            bits[guess] = toggling(guess);
          }
        });
        for (std::size_t guess = 0; guess < guesses; ++guess) {
          const std::int16_t count = weight(bits[guess]);
          toggles[guess] = static_cast<std::int16_t>(toggles[guess] + count);
          squares[guess] = static_cast<std::int16_t>(squares[guess] + count * count);
          products[guess] += count * sample;
        }
      }
      add_into(sums_[i].toggles, toggles);
      add_into(sums_[i].toggles_squared, squares);
      add_into(sums_[i].products, products);
    }
  }
}

void Correlation::merge(const Correlation& other) {
  count_ += other.count_;
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    sums_[i].power += other.sums_[i].power;
    sums_[i].power_squared += other.sums_[i].power_squared;
    add_into(sums_[i].toggles, other.sums_[i].toggles);
    add_into(sums_[i].toggles_squared, other.sums_[i].toggles_squared);
    add_into(sums_[i].products, other.sums_[i].products);
  }
}

std::vector<double> Correlation::correlations(const Sums& sums) const {
  const auto covariance = [this](std::int64_t products, std::int64_t first, std::int64_t second) {
    return static_cast<double>(__int128_t{products} * count_ - __int128_t{first} * second);
  };
  const double power_variance = covariance(sums.power_squared, sums.power, sums.power);
  std::vector<double> values(round_.guesses());
  for (std::size_t guess = 0; guess < values.size(); ++guess) {
    const std::int64_t toggles = sums.toggles[guess];
    const double scale =
        std::sqrt(power_variance * covariance(sums.toggles_squared[guess], toggles, toggles));
    values[guess] = scale > 0 ? covariance(sums.products[guess], toggles, sums.power) / scale : 0;
  }
  return values;
}

Correlation::Verdict Correlation::judge(const protection::CoreKey& key) const {
  const LastRound::Parts parts = round_.last_key(key);
  const double chance = threshold_for(round_.guesses() * round_.parts) / std::sqrt(double(count_));
  Verdict verdict;
  std::vector<bool> recovered(round_.parts);
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    const Target& target = model_.targets[i];
    const std::vector<double> values = correlations(sums_[i]);
    const double right = values[target.secret(parts)];
    const auto rank =
        std::ranges::count_if(values, [right](double value) { return value >= right; });
    verdict.rank_bits += std::log2(double(rank));
    recovered[target.part] =
        rank == 1 && right > chance &&
        (target.kind != Target::Kind::result_then_result || recovered[target.other]);
    verdict.key_bytes_recovered += recovered[target.part] ? round_.part_bits / 8 : 0;
  }
  return verdict;
}

}  // namespace memgrove::leakage
