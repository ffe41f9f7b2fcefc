#include "leakage/platform_campaign.hpp"

#include <sysc/kernel/sc_dynamic_processes.h>

#include <future>
#include <list>

#include "leakage/probed_units.hpp"
#include "platforms/memory_system.hpp"
#include "protection/hardware/wide.hpp"

namespace memgrove::leakage {
namespace {

using platforms::LeakSettings;
using platforms::MemorySystem;
using protection::CoreDefinition;
using Buffer = std::vector<std::uint8_t>;

// writer ─ engine ─ probe ─ memory
//
// Writes the first leaf again and again. The target is its last block, and a trace is the supply
// in the cycles up to that block's leaving the core, as if the observer had a perfect trigger.
class ObservedPlatform : public sc_core::sc_module {
 public:
  ObservedPlatform(const sc_core::sc_module_name& name, const platforms::PlatformSettings& settings,
                   const CoreDefinition& core)
      : sc_module(name),
        settings_(settings.leak),
        units_(std::make_shared<ProbedUnits>(settings.seed, settings.leak.randomness)),
        system_(in_rtl(settings), settings.memory, bus::Timing::lt, MemorySystem::Probed::yes),
        block_bytes_(protection::describe(core.kind).data_bits / 8),
        random_(settings.seed, Stream::leakage),
        digitiser_(random_.ahead(std::uint64_t{1} << 60), settings.leak.noise),
        fixed_(settings.protection.leaf),
        plain_(fixed_.size()),
        cipher_(fixed_.size()),
        // The result may have had to wait in the core.
        length_(core.timing.latency + 16) {
    random_.fill(fixed_);
    writer_.bind(system_.engine.upstream);
    system_.probe->watcher = [this](const bus::Payload& payload, Time /*at*/) {
      if (payload.is_write() && payload.get_address() < cipher_.size()) {
        bus::transfer_of(payload).write_into(cipher_);
      }
    };
  }

  // Fills the caches, and finds whether the core's output is the ciphertext or a pad. That follows
  // from the mode, and is no secret.
  void warm_up() {
    write(1);
    write(1);
    const auto is_pad = [this](const ProbedUnits::Call& call) {
      return call.output == (last_block(cipher_) ^ last_block(plain_));
    };
    pads_ = std::ranges::any_of(units_->calls, is_pad);
    shows_output_ = target_call().output == seen_output();
  }

  bool shows_output() const { return shows_output_; }

  Traces capture(std::uint64_t count) {
    const std::uint64_t clock = system_.engine.units().pool(protection::Unit::leaf)->design.clock;
    Traces traces{length_};
    for (std::uint64_t trace = 0; trace < count; ++trace) {
      const Wide previous = seen_output();
      const auto label = static_cast<std::uint16_t>(random_.below(2));
      write(label);
      const ProbedUnits::Call& target = target_call();
      const protection::CoreInput& truth = target.input;
      const Time trigger = units_->supply.at(target.cycle).first;
      traces.records.push_back(
          {label, last_block(plain_), {seen_output(), previous, truth.tweak}, true, truth.key});

      std::vector<unsigned> toggles(length_);
      for (const auto& [instant, count_then] : units_->supply) {
        const auto cycles_before = static_cast<std::uint64_t>(
            std::llround(double(trigger - std::min(instant, trigger)) * double(clock) / second));
        if (cycles_before > 0 && cycles_before <= length_) {
          toggles[length_ - cycles_before] += count_then;
        }
      }
      std::ranges::transform(toggles, std::back_inserter(traces.samples),
                             std::bind_front(&Digitiser::measure, &digitiser_));
    }
    return traces;
  }

 private:
  protection::Design in_rtl(platforms::PlatformSettings settings) const {
    settings.engine.rtl = {"units"};
    settings.engine.rtl_provider = units_;
    return settings.design();
  }

  void write(std::uint16_t label) {
    plain_ = fixed_;
    if (label == 1 || settings_.classes == LeakSettings::Classes::random_random) {
      random_.fill(plain_);
    }
    units_->supply.clear();
    units_->calls.clear();
    bus::Payload payload;
    bus::prepare(payload, tlm::TLM_WRITE_COMMAND, 0, plain_);
    now_ = bus::transport(writer_, payload, now_);
    if (system_.engine.failure()) {
      throw protection::Failure(*system_.engine.failure());
    }
  }

  // As the core has it. The 64-bit ciphers' words are little-endian in memory.
  Wide last_block(ConstBytes leaf) const {
    const ConstBytes block = leaf.last(block_bytes_);
    return block_bytes_ == crypto::block_bytes ? protection::to_wide(block)
                                               : boost::endian::load_little_u64(block.data());
  }

  Wide seen_output() const { return last_block(cipher_) ^ (pads_ ? last_block(plain_) : 0); }

  // Where a mask hides the core's output, as in Flat-OCB, the last call stands in for its key.
  const ProbedUnits::Call& target_call() const {
    const auto found = std::ranges::find(units_->calls, seen_output(), &ProbedUnits::Call::output);
    return found != units_->calls.end() ? *found : units_->calls.back();
  }

  tlm_utils::simple_initiator_socket<ObservedPlatform> writer_{"writer"};
  LeakSettings settings_;
  std::shared_ptr<ProbedUnits> units_;
  MemorySystem system_;
  std::size_t block_bytes_;
  Random random_;
  Digitiser digitiser_;
  Buffer fixed_;
  Buffer plain_;
  Buffer cipher_;
  std::size_t length_;
  bool pads_ = false;
  bool shows_output_ = false;
  Time now_ = 0;
};

boost::json::object observe(ObservedPlatform& target, std::list<ObservedPlatform>& open_copies,
                            const CoreDefinition& core, std::uint64_t writes,
                            const Supervision& supervision) {
  // A pipeline has many blocks in flight, whose toggles hide those of any one.
  const std::uint64_t open_writes = core.timing.interval < core.timing.latency ? 5000 : 1000;
  std::vector<Traces> open_copy;
  for (ObservedPlatform& copy : open_copies) {
    copy.warm_up();
    open_copy.push_back(copy.capture(open_writes));
  }
  target.warm_up();
  Assessment assessment(core.kind, open_copy, target.capture(1).power(0), supervision.export_to);
  do {
    const std::uint64_t count = assessment.batch_after(assessment.traces(), writes);
    assessment.merge(assessment.digest(target.capture(count)));
  } while (assessment.traces() < writes && supervision.progress(assessment.traces()));
  boost::json::object result = assessment.result();
  result["core_output_known"] = target.shows_output();
  return result;
}

}  // namespace

boost::json::object assess_platform(const platforms::PlatformSettings& settings,
                                    const CoreDefinition& core, const Supervision& supervision) {
  ObservedPlatform target("target", settings, core);
  std::list<ObservedPlatform> open_copies;
  platforms::PlatformSettings open = settings;
  open.leak = open_copy_settings;
  while (open_copies.size() < open_copy_keys) {
    ++open.seed;
    open_copies.emplace_back(sc_core::sc_gen_unique_name("open_copy"), open, core);
  }

  // An exception must not pass through SystemC's kernel.
  std::packaged_task<boost::json::object()> campaign(
      [&] { return observe(target, open_copies, core, settings.leak.writes, supervision); });
  sc_core::sc_spawn([&campaign] { campaign(); });
  sc_core::sc_start();
  return campaign.get_future().get();
}

}  // namespace memgrove::leakage
