#include "leakage/core_campaign.hpp"

#include <condition_variable>
#include <future>
#include <mutex>

#include "base/errors.hpp"
#include "crypto/meas.hpp"
#include "rtl/verilated/core_bench.hpp"
#include "rtl/verilated/toggle_counter.hpp"

namespace memgrove::leakage {
namespace {

using platforms::LeakSettings;
using protection::CoreDefinition;
using protection::CoreInput;

// A core with a probe on its supply. It is given one input at a time.
class ProbedCore {
 public:
  ProbedCore(const CoreDefinition& definition, const LeakSettings& settings, Random random)
      : definition_(definition),
        settings_(settings),
        random_(random),
        digitiser_(random.ahead(std::uint64_t{1} << 40), settings.noise),
        // Masks that repeat must do so from one batch to the next.
        core_(rtl::make_core(domain_, definition, "core",
                             settings.randomness == rtl::Randomness::fresh ? random_.next() : 0,
                             settings.randomness)),
        toggles_(domain_.flip_flops()) {}

  std::size_t flip_flops() const { return domain_.flip_flops(core_->model()).bits; }

  // Under the key of `fixed`, whose data and tweak are the fixed class's.
  Traces capture(const CoreInput& fixed, std::uint64_t count) {
    Traces traces{definition_.timing_for(fixed).latency};
    traces.samples.resize(count * traces.length);
    // A core fresh from reset would draw other power than one in use.
    Wide previous = run(varied(fixed), {});
    for (std::uint64_t trace = 0; trace < count; ++trace) {
      const auto label = static_cast<std::uint16_t>(random_.below(2));
      const bool varies = label == 1 || settings_.classes == LeakSettings::Classes::random_random;
      const CoreInput input = varies ? varied(fixed) : fixed;
      const Wide output =
          run(input, std::span(traces.samples).subspan(trace * traces.length, traces.length));
      traces.records.push_back(
          {label, input.data[0], {output, previous, input.tweak}, varies, input.key});
      previous = output;
    }
    return traces;
  }

 private:
  CoreInput varied(CoreInput input) {
    input.data = rtl::random_input(definition_.kind, random_).data;
    return input;
  }

  // Samples from the cycle that takes the input.
  Wide run(const CoreInput& input, std::span<Sample> power) {
    wait_until([this] { return core_->ready(true); });
    toggles_.count();
    const CoreInput* offered = &input;
    for (Sample& sample : power) {
      cycle(std::exchange(offered, nullptr), false);
      sample = digitiser_.measure(toggles_.count());
    }
    if (offered != nullptr) {
      cycle(offered, false);
    }
    wait_until([this] { return core_->result() != nullptr; });
    const Wide output = core_->result()->front();
    cycle(nullptr, true);
    return output;
  }

  void cycle(const CoreInput* offered, bool taking) {
    core_->tick(offered, taking);
    domain_.clock(0, nanosecond);
  }

  template <typename Condition>
  void wait_until(Condition condition) {
    for (protection::Cycle waited = 0; !condition(); ++waited) {
      if (waited > rtl::core_patience) {
        throw InputError("core {} has been stuck for {} cycles", definition_.name, waited);
      }
      cycle(nullptr, false);
    }
  }

  const CoreDefinition& definition_;
  LeakSettings settings_;
  Random random_;
  Digitiser digitiser_;
  rtl::ClockDomain domain_;
  std::unique_ptr<rtl::RtlCore> core_;
  rtl::ToggleCounter toggles_;
};

CoreInput fixed_input(const CoreDefinition& core, Random random) {
  CoreInput input = rtl::random_input(core.kind, random);
  input.decrypt = false;
  if (core.kind == protection::CoreKind::ascon) {
    input.tweak = crypto::Meas::boundary_rounds;
  }
  return input;
}

// Hands out batches of traces to threads, and merges them in order.
class Batches {
 public:
  Batches(Assessment& assessment, std::uint64_t traces, const Supervision& supervision)
      : assessment_(assessment), traces_(traces), supervision_(supervision) {}

  // `capture` is given the number of a batch's first trace, and the batch's size.
  void work(const std::function<Traces(std::uint64_t, std::uint64_t)>& capture) {
    std::unique_lock lock(mutex_);
    try {
      while (!stopped_ && claimed_ < traces_) {
        const std::uint64_t count = assessment_.batch_after(claimed_, traces_);
        const std::uint64_t first = std::exchange(claimed_, claimed_ + count);
        lock.unlock();
        const Assessment::Digest digest = assessment_.digest(capture(first, count));
        lock.lock();
        merged_.wait(lock, [&] { return stopped_ || assessment_.traces() == first; });
        if (!stopped_) {
          assessment_.merge(digest);
          stopped_ = !supervision_.progress(assessment_.traces());
        }
        merged_.notify_all();
      }
    } catch (...) {
      if (!lock) {
        lock.lock();
      }
      stopped_ = true;
      merged_.notify_all();
      throw;
    }
  }

 private:
  Assessment& assessment_;
  std::uint64_t traces_;
  const Supervision& supervision_;
  std::mutex mutex_;
  std::condition_variable merged_;
  std::uint64_t claimed_ = 0;
  bool stopped_ = false;
};

}  // namespace

boost::json::object assess_core(const CoreDefinition& core, const LeakSettings& settings,
                                std::uint64_t seed, const Supervision& supervision) {
  const auto random = [seed](std::uint64_t index) { return Random(seed, Stream::leakage, ~index); };
  ProbedCore open(core, open_copy_settings, random(0));
  std::vector<Traces> open_copy(open_copy_keys);
  for (std::uint64_t key = 0; key < open_copy_keys; ++key) {
    open_copy[key] = open.capture(fixed_input(core, random(3 + key)), 500);
  }

  const CoreInput fixed = fixed_input(core, random(1));
  const Traces typical = ProbedCore(core, settings, random(2)).capture(fixed, 1);
  Assessment assessment(core.kind, open_copy, typical.power(0), supervision.export_to);
  Batches batches(assessment, settings.traces, supervision);
  const auto work = [&] {
    batches.work([&](std::uint64_t first, std::uint64_t count) {
      return ProbedCore(core, settings, Random(seed, Stream::leakage, first)).capture(fixed, count);
    });
  };
  std::vector<std::future<void>> threads(supervision.threads);
  std::ranges::generate(threads, [&] { return std::async(std::launch::async, work); });
  std::ranges::for_each(threads, &std::future<void>::get);

  boost::json::object result{{"name", core.name}, {"flip_flops", open.flip_flops()}};
  const boost::json::object figures = assessment.result();
  result.insert(figures.begin(), figures.end());
  return result;
}

}  // namespace memgrove::leakage
