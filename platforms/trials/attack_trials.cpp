#include "platforms/trials/attack_trials.hpp"

#include <bit>
#include <boost/json.hpp>

namespace memgrove::platforms {
namespace {

namespace json = boost::json;
using probes::Attack;
using probes::Tamperer;
using protection::Failure;

// Of the workload: before the old version is noted, after it, and behind the read of the victim.
constexpr std::size_t requests_in_a_part = 4;
// A response to one alarm may lead to another. An engine that never settles is as good as locked.
constexpr unsigned most_responses = 1000;

}  // namespace

// Leaves memory with one version of the victim, and the probe's record with the version before.
Tamperer::Target AttackTrials::write_twice() {
  bench_.renew();
  Requests first = bench_.workload.any_part(bench_.random, 2 * requests_in_a_part);
  const auto written = std::ranges::find(first, true, &probes::Request::is_write);
  const Address address = (written != first.end() ? *written : first.front()).address;
  const std::uint64_t victim = bench_.layout.leaf_at(address);
  const auto other = std::ranges::find_if(first, [&](const probes::Request& request) {
    return request.is_write && bench_.layout.leaf_at(request.address) != victim;
  });
  const std::uint64_t donor = other != first.end() ? bench_.layout.leaf_at(other->address)
                                                   : (victim + 1) % bench_.layout.leaves().nodes;

  Requests later(first.begin() + requests_in_a_part, first.end());
  first.resize(requests_in_a_part);
  for (Requests* part : {&first, &later}) {
    part->push_back({line_of(address), line_bytes, true});
  }
  bench_.serve(first);
  bench_.flush_metadata();
  bench_.memory.probe->record();
  bench_.serve(later);
  return {victim, donor};
}

void AttackTrials::while_running() {
  const Tamperer::Target target = write_twice();
  bench_.flush_metadata();
  const Tamperer::Plan plan = bench_.memory.tamperer->plan(attack_, target);
  warm_cache(target.leaf, plan);
  Requests requests = bench_.workload.any_part(bench_.random, requests_in_a_part);
  requests.insert(requests.begin(), bench_.read_of(target.leaf));
  strike_and_read(plan, requests);
}

void AttackTrials::while_power_is_off() {
  const Tamperer::Target target = write_twice();
  bench_.cut_power();
  bench_.memory.tamperer->strike(bench_.memory.tamperer->plan(attack_, target));
  if (bench_.engine.restart()) {
    bench_.witness.play(Requests{bench_.read_of(target.leaf)});
  }
  Outcomes outcomes = classify();
  respond(outcomes);
  all_ += outcomes;
}

void AttackTrials::as_scripted(const probes::TamperSettings& script) {
  const Tamperer::Target target = bench_.memory.tamperer->target_of(script);
  Requests unsent = bench_.workload.requests;
  const auto serve_until = [&](Time until) {
    unsent.erase(unsent.begin(),
                 unsent.begin() + static_cast<std::ptrdiff_t>(bench_.serve(unsent, until)));
    bench_.flush_metadata();
  };
  serve_until(script.since);
  bench_.memory.probe->record();
  serve_until(script.at);
  strike_and_read(bench_.memory.tamperer->plan(attack_, target), {bench_.read_of(target.leaf)});
}

// A read at a random distance brings part of the victim's path on chip. The probe sees whether it
// fetched anything that is to be altered.
void AttackTrials::warm_cache(std::uint64_t victim, const Tamperer::Plan& plan) {
  const std::uint64_t leaves = bench_.layout.leaves().nodes;
  const std::uint64_t distance = std::uint64_t{1} << bench_.random.below(std::bit_width(leaves));
  bool fetched_target = false;
  bench_.memory.probe->watcher = [&](const bus::Payload& payload, Time /*at*/) {
    fetched_target = fetched_target || plan.touches(payload.get_address());
  };
  bench_.serve({bench_.read_of((victim ^ distance) % leaves)});
  bench_.memory.probe->watcher = nullptr;
  if (fetched_target) {
    bench_.flush_metadata();
  }
}

void AttackTrials::strike_and_read(const Tamperer::Plan& plan, const Requests& requests) {
  bench_.memory.tamperer->strike(plan);
  bench_.witness.play(requests);
  Outcomes outcomes = classify();
  respond(outcomes);
  all_ += outcomes;
  if (plan.level) {
    by_level_[*plan.level] += outcomes;
  }
}

AttackTrials::Outcomes AttackTrials::classify() const {
  const std::optional<Failure>& failure = bench_.engine.failure();
  // A forged counter can look exhausted before its node has been checked.
  if (failure && failure->kind != Failure::Kind::integrity &&
      failure->kind != Failure::Kind::counter_exhausted) {
    throw Failure(*failure);
  }
  if (bench_.witness.wrong_reads > 0) {
    return {.undetected = 1};
  }
  return failure ? Outcomes{.detected = 1} : Outcomes{.harmless = 1};
}

// If the engine carries on, every written leaf must read back, but for those that it has reported.
void AttackTrials::respond(Outcomes& outcomes) {
  probes::Witness& witness = bench_.witness;
  const auto audit = [&witness](Requests& reads) {
    witness.damage = {};
    reads = witness.audit(reads);
    return witness.damage.lines;
  };
  if (!bench_.engine.failure()) {
    return;
  }
  Requests unread = bench_.reads_of_written();
  for (unsigned response = 0; bench_.engine.failure(); ++response) {
    const std::optional<protection::Repair> repair = bench_.engine.repair();
    if (!repair || response == most_responses) {
      outcomes.locked = 1;
      return;
    }
    outcomes.located_leaves += repair->damaged;
    std::erase_if(unread, [&](const probes::Request& read) {
      return bench_.layout.leaf_at(read.address) - repair->first_damaged < repair->damaged;
    });
    for (const std::uint64_t leaf : repair->destroyed) {
      Requests read{bench_.read_of(leaf)};
      outcomes.destroyed_leaves += audit(read) > 0 ? 1 : 0;
    }
    outcomes.unreported_lines += audit(unread);
  }
  outcomes.resumed = 1;
}

AttackTrials::Outcomes& AttackTrials::Outcomes::operator+=(const Outcomes& other) {
  for (const auto count : {&Outcomes::detected, &Outcomes::harmless, &Outcomes::undetected,
                           &Outcomes::locked, &Outcomes::resumed, &Outcomes::destroyed_leaves,
                           &Outcomes::located_leaves, &Outcomes::unreported_lines}) {
    this->*count += other.*count;
  }
  return *this;
}

json::object AttackTrials::Outcomes::result() const {
  return {{"trials", detected + harmless + undetected},
          {"detected", detected},
          {"harmless", harmless},
          {"undetected", undetected},
          {"locked", locked},
          {"resumed", resumed},
          {"destroyed_leaves", destroyed_leaves},
          {"located_leaves", located_leaves},
          {"unreported_lines", unreported_lines}};
}

json::object AttackTrials::result() const {
  json::object whole{{"kind", attack_.name()}};
  const json::object counts = all_.result();
  whole.insert(counts.begin(), counts.end());
  for (const auto& [level, outcomes] : by_level_) {
    json::object row = outcomes.result();
    row["level"] = level;
    whole.emplace("levels", json::array()).first->value().as_array().emplace_back(std::move(row));
  }
  return whole;
}

json::object attack_result(const PlatformSettings& settings, const Workload& workload,
                           const Heartbeat& heartbeat) {
  Bench bench(settings, workload, heartbeat);
  return bench.run("attack", [&] {
    json::array attacks;
    for (const Attack& attack : Attack::all()) {
      AttackTrials trials(bench, attack);
      if (settings.tamper.kind == attack.name()) {
        trials.as_scripted(settings.tamper);
      } else if (settings.tamper.is_set() || !bench.memory.tamperer->applies(attack) ||
                 attack.move == Attack::Move::replay_balanced) {
        continue;
      } else {
        for (auto left = settings.attack.trials; left > 0 && bench.carries_on(); --left) {
          trials.while_running();
        }
      }
      attacks.emplace_back(trials.result());
    }
    return json::object{{"attacks", attacks}};
  });
}

}  // namespace memgrove::platforms
