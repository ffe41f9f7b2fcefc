#include "leakage/leak_model.hpp"

#include <tuple>

#include "leakage/t_test.hpp"

namespace memgrove::leakage {
namespace {

using Kind = Target::Kind;

// Traces less the mean of their group, whose key adds a constant of its own.
class Profiler {
 public:
  Profiler(const LastRound& round, const std::vector<Traces>& groups)
      : round_(round), length_(groups.front().length), squares_(length_) {
    for (const Traces& group : groups) {
      std::vector<double> means(length_);
      for (std::size_t i = 0; i < group.samples.size(); ++i) {
        means[i % length_] += double(group.samples[i]) / double(group.records.size());
      }
      for (std::size_t i = 0; i < group.samples.size(); ++i) {
        const double centred = group.samples[i] - means[i % length_];
        power_.push_back(static_cast<float>(centred));
        squares_[i % length_] += centred * centred;
      }
      for (const Traces::Record& record : group.records) {
        known_.emplace_back(round, record.seen);
        keys_.push_back(round.last_key(record.key));
      }
    }
  }

  std::size_t traces() const { return known_.size(); }

  Target located(Target target) const {
    const std::vector<double> values = correlations(target, 0);
    const auto best = std::ranges::max_element(values);
    target.sample = static_cast<std::size_t>(best - values.begin());
    target.correlation = *best;
    return target;
  }

  // At each sample, for the guess that is wrong in the bits of `error`.
  std::vector<double> correlations(const Target& target, std::size_t error) const {
    std::vector<float> products(length_);
    double sum = 0;
    double square = 0;
    for (std::size_t trace = 0; trace < traces(); ++trace) {
      float toggles = 0;
      with_toggles(round_, target, known_[trace], [&](auto bits) {
        toggles = static_cast<float>(std::popcount(bits(target.secret(keys_[trace]) ^ error)));
      });
      sum += toggles;
      square += toggles * toggles;
      const float* power = &power_[trace * length_];
      for (std::size_t sample = 0; sample < length_; ++sample) {
        products[sample] += toggles * power[sample];
      }
    }
    const double spread = square - sum * sum / double(traces());
    std::vector<double> values(length_);
    for (std::size_t sample = 0; sample < length_; ++sample) {
      const double scale = std::sqrt(spread * squares_[sample]);
      values[sample] = scale > 1 ? products[sample] / scale : 0;
    }
    return values;
  }

 private:
  const LastRound& round_;
  std::size_t length_;
  std::vector<float> power_;
  std::vector<double> squares_;
  std::vector<Known> known_;
  std::vector<LastRound::Parts> keys_;
};

}  // namespace

LeakModel profile(const LastRound& round, const std::vector<Traces>& groups) {
  const Profiler profiler(round, groups);
  std::vector<Target> candidates;
  for (std::size_t part = 0; part < round.parts; ++part) {
    candidates.push_back(profiler.located({part, Kind::state_then_state, part}));
    for (std::size_t other = 0; other < round.parts; ++other) {
      candidates.push_back(profiler.located({part, Kind::state_then_output, other}));
      if (other != part) {
        candidates.push_back(profiler.located({part, Kind::result_then_output, other}));
        candidates.push_back(profiler.located({part, Kind::result_then_result, other}));
      }
    }
  }
  std::ranges::sort(candidates, std::greater(), [](const Target& target) {
    return std::tuple(target.correlation, target.part, target.kind, target.other);
  });

  const double chance = threshold_for(candidates.size() * groups.front().length) /
                        std::sqrt(double(profiler.traces()));
  LeakModel model;
  std::vector<bool> taken(round.parts);
  while (model.targets.size() < round.parts) {
    const Target& best = *std::ranges::find_if(candidates, [&](const Target& target) {
      return !taken[target.part] &&
             (target.kind != Kind::result_then_result || taken[target.other]);
    });
    taken[best.part] = true;
    model.targets.push_back(best);
    // Some correlation does not depend on the key, and tells nothing of it.
    const double if_wrong = profiler.correlations(best, 0x5a5a % round.guesses())[best.sample];
    model.found += best.correlation > std::max(chance, 2 * if_wrong) ? 1 : 0;
  }
  return model;
}

}  // namespace memgrove::leakage
