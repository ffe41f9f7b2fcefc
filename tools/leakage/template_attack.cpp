#include "leakage/template_attack.hpp"

#include <bit>
#include <functional>
#include <numeric>
#include <tuple>

#include "crypto/kernels/prince.hpp"
#include "crypto/kernels/qarma.hpp"
#include "crypto/meas.hpp"
#include "leakage/traces.hpp"

namespace memgrove::leakage {
namespace {

constexpr unsigned nibbles = 16;
using Likelihoods = std::array<double, nibbles>;
using crypto::kernels::CellBytes;

// It turns the likelihood of an XOR into a product, and is its own inverse but for a factor.
Likelihoods walsh_transform(Likelihoods values) {
  for (unsigned bit = 1; bit < nibbles; bit *= 2) {
    for (unsigned i = 0; i < nibbles; ++i) {
      if ((i & bit) == 0) {
        std::tie(values[i], values[i | bit]) =
            std::pair(values[i] + values[i | bit], values[i] - values[i | bit]);
      }
    }
  }
  return values;
}

class Trial {
 public:
  Trial(const CellBytes& sbox, unsigned plain, std::uint64_t noise, Random random)
      : sbox_(sbox),
        plain_(plain),
        noise_(double(noise)),
        random_(random),
        digitiser_(random.ahead(std::uint64_t{1} << 40), noise) {
    belief_.fill(1);
  }

  // The plaintext is the XOR of the S-box's input, the key and the masks.
  void observe_write(unsigned order) {
    Likelihoods product;
    product.fill(1);
    const auto include = [&](unsigned value, auto leaked) {
      const Likelihoods spectrum = walsh_transform(leak(value, leaked));
      std::ranges::transform(product, spectrum, product.begin(), std::multiplies());
    };
    unsigned input = plain_;
    for (unsigned secret = 0; secret < order; ++secret) {
      const auto value = static_cast<unsigned>(random_.below(nibbles));
      include(value, std::identity());
      input ^= value;
    }
    include(input, [this](unsigned value) -> unsigned { return sbox_[value]; });

    std::ranges::transform(belief_, walsh_transform(product), belief_.begin(), std::multiplies());
    const double best = std::ranges::max(belief_);
    for (double& likelihood : belief_) {
      likelihood /= best;
    }
  }

  bool is_won() const {
    return belief_[plain_] > 0.9 * std::reduce(belief_.begin(), belief_.end());
  }

 private:
  // How well each nibble explains a measurement of this one.
  template <typename Leaked>
  Likelihoods leak(unsigned value, Leaked leaked) {
    const double measured = std::popcount(leaked(value)) + digitiser_.gaussian();
    std::array<double, 5> by_weight{};
    for (unsigned weight = 0; weight < by_weight.size(); ++weight) {
      const double error = measured - weight;
      by_weight[weight] =
          noise_ > 0 ? std::exp(-error * error / (2 * noise_ * noise_)) : (error == 0 ? 1 : 0);
    }
    Likelihoods likelihoods;
    for (unsigned guess = 0; guess < nibbles; ++guess) {
      likelihoods[guess] = by_weight[std::popcount(leaked(guess))];
    }
    return likelihoods;
  }

  const CellBytes& sbox_;
  unsigned plain_;
  double noise_;
  Random random_;
  Digitiser digitiser_;
  Likelihoods belief_{};
};

}  // namespace

std::optional<std::uint64_t> writes_to_learn_a_nibble(protection::CoreKind cipher, unsigned order,
                                                      std::uint64_t noise, std::uint64_t seed) {
  namespace kernels = crypto::kernels;
  const CellBytes& sbox =
      cipher == protection::CoreKind::prince
          ? kernels::prince::sbox
          : kernels::qarma::sboxes[static_cast<std::size_t>(crypto::Meas::qarma_variant.sbox)];
  std::vector<Trial> all;
  all.reserve(nibbles);
  for (unsigned plain = 0; plain < nibbles; ++plain) {
    all.emplace_back(sbox, plain, noise, Random(seed, Stream::leakage, plain));
  }
  for (std::uint64_t writes = 1; writes <= most_template_writes; ++writes) {
    for (Trial& trial : all) {
      trial.observe_write(order);
    }
    if (std::ranges::count_if(all, &Trial::is_won) >= nibbles / 2) {
      return writes;
    }
  }
  return std::nullopt;
}

}  // namespace memgrove::leakage
