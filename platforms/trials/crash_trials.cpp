// Cuts the power, recovers, and reads back all that was written.

#include <boost/json.hpp>
#include <numeric>

#include "base/errors.hpp"
#include "platforms/recovery_results.hpp"
#include "platforms/trials/attack_trials.hpp"
#include "probes/nonce_monitor.hpp"

namespace memgrove::platforms {
namespace {

namespace json = boost::json;
using probes::Attack;
using protection::RecoveryWork;

// A sweep plays its run once for each event, so its time grows with the square of this.
constexpr std::uint64_t longest_swept_run = 1000;
// One recovery in so many is itself cut short.
constexpr std::uint64_t recoveries_per_cut = 4;

class CrashTrials {
 public:
  explicit CrashTrials(Bench& bench)
      : bench_(bench),
        settings_(bench.settings.crash),
        design_(bench.engine.design()),
        cost_(design_),
        nonces_(design_),
        timer_([this] { cut_power(); }) {}

  json::object run() {
    bench_.engine.observe_work([this] { note_event(); },
                               [this](const auto& job) { nonces_.job_ended(job); });
    bench_.memory.probe->watcher = [this](const bus::Payload& payload, Time /*at*/) {
      if (payload.is_write()) {
        nonces_.written(bus::transfer_of(payload));
      }
    };
    settings_.cuts == CrashSettings::Cuts::every ? cut_at_every_event() : cut_at_random();
    bench_.engine.observe_work({}, {});
    bench_.memory.probe->watcher = nullptr;
    return result();
  }

 private:
  // After each cut a machine runs the same requests again, with other data, as a program that
  // restarts would. That is when a nonce could come round again.
  void cut_at_random() {
    while (trials_ < settings_.trials) {
      const Requests requests = bench_.workload.any_part(bench_.random, *settings_.requests);
      renew();
      const Time began = bus::now();
      bench_.serve(requests);
      const Time length = bus::now() - began;

      renew();
      bool intact = true;
      for (auto left = std::min(settings_.repeats, settings_.trials - trials_); intact && left > 0;
           --left) {
        if (!bench_.carries_on()) {
          return;
        }
        timer_.arm(bus::now() + bench_.random.below(length + 1));
        bench_.serve(requests);
        intact = recover_and_audit();
      }
      if (intact) {
        run_to_end(requests);
      }
    }
  }

  void cut_at_every_event() {
    const Requests requests = bench_.workload.part(0, *settings_.requests);
    for (bool past_the_last = false; !past_the_last && bench_.carries_on();) {
      renew();
      events_ = 0;
      fatal_event_ = trials_;
      bench_.serve(requests);
      past_the_last = powered_;
      cut_power();
      if (recover_and_audit()) {
        run_to_end(requests);
      }
    }
  }

  // Every run starts at the same point between refreshes, and so has the same events.
  void renew() {
    bench_.renew();
    nonces_.renew();
    Requests writes;
    for (Address line = 0; line < settings_.prefill; line += line_bytes) {
      writes.push_back({line, line_bytes, true});
    }
    bench_.serve(writes);
    const memory::MemorySettings& device = bench_.settings.memory;
    const Time interval = std::max(device.time(device.refi), microsecond);
    sc_core::wait(bus::delay_until(round_up(bus::now(), interval) + interval));
  }

  void run_to_end(const Requests& requests) {
    bench_.serve(requests);
    bench_.flush_metadata();
  }

  void note_event() {
    if (events_++ == fatal_event_) {
      cut_power();
    }
  }

  void cut_power() {
    fatal_event_.reset();
    powered_ = false;
    bench_.cut_power();
    nonces_.cut_power();
  }

  bool recover_and_audit() {
    const protection::SchemeStatistics before = bench_.engine.scheme().statistics;
    const bool recovered = recover();
    const protection::SchemeStatistics& after = bench_.engine.scheme().statistics;
    cuts_in_write_ += after.redone_writes > before.redone_writes ? 1 : 0;
    cuts_in_overflow_ += after.redone_overflows > before.redone_overflows ? 1 : 0;

    const probes::ShadowMemory::Damage damage = audit(recovered);
    const bool intact = recovered && damage.lines == 0;
    damage_ += damage;
    ++trials_;
    recovered_ += intact ? 1 : 0;
    return intact;
  }

  bool recover() {
    for (;; ++cuts_in_recovery_) {
      powered_ = true;
      events_ = 0;
      if (events_in_recovery_ > 0 && bench_.random.below(recoveries_per_cut) == 0) {
        fatal_event_ = bench_.random.below(events_in_recovery_);
      }
      const RecoveryWork before = work_so_far();
      const Time began = bus::now();
      const std::optional<Time> ended = bench_.engine.restart();
      fatal_event_.reset();
      if (ended) {
        events_in_recovery_ = events_;
        account(work_so_far().without(before), *ended - began);
      }
      if (powered_) {
        return ended.has_value();
      }
    }
  }

  // An alarm locks the engine. It is restarted each time, to tell just which lines are gone.
  probes::ShadowMemory::Damage audit(bool running) {
    probes::Witness& witness = bench_.witness;
    witness.damage = {};
    Requests unread =
        bench_.reads_of_written(design_.has_overflows() ? *design_.settings.group : 1);
    if (running) {
      unread = witness.audit(unread);
    }
    for (const probes::Request& read : unread) {
      running = running && (!bench_.engine.failure() || bench_.engine.restart());
      if (!running || !witness.audit({&read, 1}).empty()) {
        witness.damage += witness.shadow.write_off(read.address, read.length);
      }
    }
    return witness.damage;
  }

  RecoveryWork work_so_far() const {
    const engine::LineCounts& lines = bench_.engine.lines();
    RecoveryWork work{std::reduce(lines.read.begin(), lines.read.end()),
                      std::reduce(lines.written.begin(), lines.written.end())};
    for (std::size_t kind = 0; kind < protection::unit_kinds; ++kind) {
      work.jobs.at(kind) =
          bench_.engine.units().statistics(static_cast<protection::Unit>(kind)).jobs;
    }
    return work;
  }

  void account(const RecoveryWork& work, Time time) {
    ++recoveries_;
    simulated_ += work;
    simulated_time_ += static_cast<double>(time);
  }

  json::object result() const {
    const json::object simulated = recovery_result(cost_, simulated_, simulated_time_, recoveries_);
    // What a mean recovery leaves of the whole tree.
    const RecoveryWork rest = design_.rebuilds() && recoveries_ > 0
                                  ? cost_.whole().without(simulated_.divided_by(recoveries_))
                                  : RecoveryWork{};
    const json::object charged =
        recovery_result(cost_, rest, recovery_time(cost_, rest, bench_.settings.memory));
    const double time = simulated.at("time_ns").as_double() + charged.at("time_ns").as_double();
    const bool logs = design_.settings.recovery != protection::Recovery::none;
    return {{"trials", trials_},
            {"recovered", recovered_},
            {"lost_writes", damage_.lost},
            {"torn_lines", damage_.torn},
            {"damaged_lines", damage_.lines},
            {"reused_nonces", design_.definition.tagged ? json::value(nonces_.reused) : nullptr},
            {"recovery_ns", recoveries_ > 0 ? json::value(time) : nullptr},
            {"recovery", {{"simulated", simulated}, {"charged", charged}}},
            {"cuts_in_write", logs ? json::value(cuts_in_write_) : nullptr},
            {"cuts_in_overflow", logs ? json::value(cuts_in_overflow_) : nullptr},
            {"cuts_in_recovery", cuts_in_recovery_}};
  }

  Bench& bench_;
  const CrashSettings& settings_;
  const protection::Design& design_;
  protection::RecoveryCost cost_;
  probes::NonceMonitor nonces_;
  bus::Timer timer_;

  bool powered_ = true;
  std::uint64_t events_ = 0;
  std::optional<std::uint64_t> fatal_event_;
  // In the last recovery.
  std::uint64_t events_in_recovery_ = 0;

  std::uint64_t trials_ = 0;
  std::uint64_t recovered_ = 0;
  probes::ShadowMemory::Damage damage_;
  std::uint64_t cuts_in_write_ = 0;
  std::uint64_t cuts_in_overflow_ = 0;
  std::uint64_t cuts_in_recovery_ = 0;
  std::uint64_t recoveries_ = 0;
  RecoveryWork simulated_;
  double simulated_time_ = 0;
};

void check(const PlatformSettings& settings) {
  if (settings.design().rebuilds() && settings.protection.initial != protection::Initial::fresh) {
    throw InputError(
        "protection.initial: aged counters do not bound those above them, so a tree cannot be "
        "rebuilt from them; use fresh or auto");
  }
  if (settings.crash.prefill > *settings.protection.size) {
    throw InputError("crash.prefill: {} does not fit in the {} of protected memory",
                     format_size(settings.crash.prefill), format_size(*settings.protection.size));
  }
  if (settings.crash.cuts == CrashSettings::Cuts::every &&
      *settings.crash.requests > longest_swept_run) {
    throw InputError("crash.requests: a run that is cut at every event may have at most {}",
                     longest_swept_run);
  }
  if (settings.engine.release == protection::Release::early) {
    throw InputError(
        "engine.release: an early read succeeds before its line fails to verify, so lost lines "
        "would count as recovered; use verified");
  }
  if (settings.tamper.is_set()) {
    throw InputError(
        "tamper.kind: crash makes its own attacks; a scripted one is for run or attack");
  }
}

// Without a recovery, an alarm after a power cut says nothing about an attack.
json::array attacks_during_outage(Bench& bench) {
  json::array attacks;
  const std::uint64_t count = bench.settings.crash.attacks;
  if (bench.settings.protection.recovery == protection::Recovery::none || count == 0) {
    return attacks;
  }
  using enum Attack::Move;
  for (const Attack attack : {Attack{replay}, Attack{replay_image}, Attack{replay_balanced}}) {
    if (bench.memory.tamperer->applies(attack)) {
      AttackTrials trials(bench, attack);
      for (std::uint64_t left = count; left > 0 && bench.carries_on(); --left) {
        trials.while_power_is_off();
      }
      attacks.emplace_back(trials.result());
    }
  }
  return attacks;
}

}  // namespace

json::object crash_result(const PlatformSettings& settings, const Workload& workload,
                          const Heartbeat& heartbeat) {
  PlatformSettings approximate = settings;
  approximate.timing = bus::Timing::at;
  Bench bench(approximate, workload, heartbeat);
  check(bench.settings);
  CrashTrials trials(bench);
  return bench.run("crash", [&] {
    json::object figures = trials.run();
    figures["attacks"] = attacks_during_outage(bench);
    return figures;
  });
}

}  // namespace memgrove::platforms
