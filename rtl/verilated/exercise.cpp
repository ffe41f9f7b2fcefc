#include "rtl/verilated/exercise.hpp"

#include <fmt/ranges.h>

#include <deque>
#include <optional>

#include <span>
#include <utility>

#include "base/errors.hpp"
#include "protection/hardware/twin_core.hpp"
#include "rtl/verilated/core_bench.hpp"

namespace memgrove::rtl {
namespace {

using protection::CoreData;
using protection::CoreInput;
using protection::Cycle;

std::string hex(std::span<const protection::Wide> value, std::size_t bits) {
  const std::string digits = fmt::format("{:032x}", fmt::join(value.rbegin(), value.rend(), ""));
  return digits.substr(digits.size() - divide_up(bits, 4));
}

std::optional<CoreData> offer_of(const protection::Core& core) {
  const CoreData* result = core.result();
  return result != nullptr ? std::optional(*result) : std::nullopt;
}

class Exerciser {
 public:
  Exerciser(const protection::CoreDefinition& core, const Exercise& plan, std::uint64_t seed)
      : definition_(core),
        plan_(plan),
        bench_(core.name, core.kind, seed),
        twin_(core),
        random_(seed, Stream::test),
        spell_(4 * core.timing.latency + 16),
        next_(draw()) {}

  void run() {
    while (accepted_ < plan_.jobs || !pending_.empty()) {
      if (bench_.now() % spell_ == 0) {
        offer_rate_ = random_.below(full_rate + 1);
        take_rate_ = plan_.stalls ? random_.below(full_rate + 1) : full_rate;
      }
      cycle(accepted_ < plan_.jobs && random_.below(full_rate) < offer_rate_,
            random_.below(full_rate) < take_rate_);
      if (plan_.resets && random_.below(spell_) == 0) {
        bench_.reset();
        twin_ = protection::TwinCore(definition_);
        pending_.clear();
        held_ = false;
      }
    }
  }

 private:
  static constexpr std::uint64_t full_rate = 4;

  CoreInput draw() { return random_input(definition_.kind, random_); }

  void require(bool condition, std::string_view breach) const {
    if (!condition) {
      throw InputError("in cycle {}, {}", bench_.now(), breach);
    }
  }

  void cycle(bool offering, bool taking) {
    RtlCore& core = bench_.core();
    const std::optional<CoreData> result = offer_of(core);
    const bool ready = core.ready(taking);
    check_result(result);
    if (plan_.twin) {
      require(result.has_value() == (twin_.result() != nullptr), "out_valid_o is not the twin's");
      require(ready == twin_.ready(taking), "in_ready_o is not the twin's");
      twin_.tick(offering ? &next_ : nullptr, taking);
    }

    const bool accepts = offering && ready;
    if (plan_.noise && !accepts) {
      const CoreInput noise = draw();
      core.tick(&noise, taking);
      bench_.model().port("in_valid_i")[0] = offering ? 1 : 0;
    } else {
      core.tick(offering ? &next_ : nullptr, taking);
    }
    bench_.model().evaluate();
    require(core.ready(taking) == ready, "in_ready_o followed an input other than out_ready_i");
    require(offer_of(core) == result, "out_valid_o or data_o followed an input");
    bench_.clock();

    held_ = result && !taking;
    if (result && taking) {
      pending_.pop_front();
    }
    if (accepts) {
      pending_.push_back(std::exchange(next_, draw()));
      ++accepted_;
    }
    watch_progress(result || (accepts && pending_.size() == 1),
                   taking && (offering || !pending_.empty()));
  }

  void check_result(const std::optional<CoreData>& result) const {
    require(result || !held_, "a result was withdrawn before it was taken");
    if (result) {
      require(!pending_.empty(), "there is a result without an input");
      const CoreInput& input = pending_.front();
      const CoreData expected = protection::core_function(definition_.kind, input);
      require(!held_ || *result == expected, "data_o changed while it waited to be taken");
      require_result(definition_.kind, input, expected, *result);
    }
  }

  void watch_progress(bool progressed, bool waiting) {
    waited_ = progressed ? 0 : waited_ + (waiting ? 1 : 0);
    if (waited_ == core_patience) {
      bench_.give_up(!pending_.empty());
    }
  }

  const protection::CoreDefinition& definition_;
  Exercise plan_;
  CoreBench bench_;
  protection::TwinCore twin_;
  Random random_;
  // The rates hold for a spell, which is long enough to fill or drain the core.
  Cycle spell_;
  std::uint64_t offer_rate_ = 0;
  std::uint64_t take_rate_ = 0;

  CoreInput next_;
  std::deque<CoreInput> pending_;
  std::uint64_t accepted_ = 0;
  Cycle waited_ = 0;
  bool held_ = false;
};

}  // namespace

void exercise(const protection::CoreDefinition& core, const Exercise& plan, std::uint64_t seed) {
  Exerciser(core, plan, seed).run();
}

void require_result(protection::CoreKind kind, const CoreInput& input, const CoreData& expected,
                    const CoreData& result) {
  if (result != expected) {
    const auto [name, key_bits, data_bits] = protection::describe(kind);
    throw InputError("key_i {} tweak_i {:016x} decrypt_i {:d} data_i {} gave {}, not {}",
                     hex(input.key, key_bits), input.tweak, decrypts(kind, input),
                     hex(input.data, data_bits), hex(result, data_bits), hex(expected, data_bits));
  }
}

}  // namespace memgrove::rtl
