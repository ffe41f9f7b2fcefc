#include "conformance/conformance.hpp"

#include <deque>
#include <numeric>

#include "base/errors.hpp"
#include "protection/exercise.hpp"
#include "protection/hardware/datapath.hpp"
#include "support/engine_bench.hpp"

namespace memgrove::test {
namespace {

using namespace protection;  // NOLINT(google-build-using-namespace)

constexpr std::uint64_t random_designs = 24;
constexpr std::uint64_t draws_per_design = 200;

void require(bool holds, std::string_view otherwise) {
  if (!holds) {
    throw std::runtime_error(std::string(otherwise));
  }
}

// Both ways, since a check that cannot tell a weaker scheme from a stronger one shows nothing.
void require_as_claimed(bool claimed, bool found, std::string_view property) {
  require(claimed == found,
          fmt::format("it should{} {}", claimed ? "" : " not be able to", property));
}

template <typename Value>
Value pick(Random& random, std::initializer_list<Value> values) {
  return values.begin()[random.below(values.size())];
}

ProtectionSettings draw_settings(const SchemeDefinition& scheme, Random& random) {
  using Optional = std::optional<std::uint64_t>;
  ProtectionSettings settings{.scheme = std::string(scheme.name)};
  settings.arity = pick<Optional>(random, {{}, 2, 2, 4, 4, 8, 16, 64, 1024});
  settings.leaf = pick<std::uint64_t>(random, {64, 64, 64, 128, 256, 4096});
  settings.size = settings.leaf * (1 + random.below(settings.leaf == 4096 ? 12 : 200));
  settings.roots = pick<std::uint64_t>(random, {1, 1, 3, 8});
  settings.tag_bits = pick<Optional>(random, {{}, 8 * (5 + random.below(12))});
  settings.hash_bits = 8 * (5 + random.below(12));
  settings.update = pick(random, {Update::lazy, Update::eager});
  settings.initial = pick(random, {Initial::fresh, Initial::aged});
  if (scheme.counters != Counters::none) {
    using enum Counters;
    settings.counters = pick(random, {plain, split, split, vault, morphable});
    settings.counter_bits = 28 + random.below(37);
    settings.minor_bits = 1 + random.below(3);
    settings.group = pick<Optional>(random, {{}, 2, 4, 8, 64});
    settings.recovery = pick(random, {Recovery::automatic, Recovery::automatic, Recovery::crystalor,
                                      Recovery::scue, Recovery::anubis});
  }
  if (scheme.tree == Tree::key) {
    settings.mask_bits = pick<std::uint64_t>(random, {64, 128});
    settings.order.resize(Design(settings, {}, 1).layout.depth() + 1);
    std::ranges::generate(settings.order,
                          [&] { return pick<std::uint64_t>(random, {1, 1, 2, 8}); });
  }
  return settings;
}

// Settings are drawn until the scheme accepts them.
std::unique_ptr<Rig> random_rig(const SchemeDefinition& scheme, std::uint64_t seed) {
  Random random(seed, Stream::test, std::accumulate(scheme.name.begin(), scheme.name.end(), 0U));
  const EngineSettings engine{
      .metadata_cache = pick<std::uint64_t>(random, {0, 128, 256, 512, 2048, 65536}),
      .cache_ways = pick<std::uint64_t>(random, {1, 2, 8}),
      .tag_cache_percent = pick<std::uint64_t>(random, {0, 25, 50})};
  for (std::uint64_t draws = 1;; ++draws) {
    try {
      return std::make_unique<Rig>(draw_settings(scheme, random), engine, seed);
    } catch (const InputError&) {
      if (draws == draws_per_design) {
        throw;
      }
    }
  }
}

void check_array(const SchemeDefinition& scheme) {
  for (std::uint64_t seed = 0; seed < random_designs; ++seed) {
    const auto rig = random_rig(scheme, seed);
    const ProtectionSettings& settings = rig->design.settings;
    const auto in_design = [&](const char* fault) {
      return fmt::format("{} in design {}", fault, seed);
    };
    rig->shuffled = seed % 3 != 0;
    Exercise exercise(*rig, seed);
    exercise.run(*settings.arity > 128 || settings.leaf > 256 ? 60 : 400);
    require(exercise.wrong_reads == 0, in_design("a read gave other bytes"));
    require(rig->reused_nonces == 0 || scheme.tree == Tree::none,
            in_design("a nonce or key sealed twice"));

    // Debug writes meet whatever the run left dirty on chip.
    rig->shuffled = false;
    const std::uint64_t unit = rig->design.layout.leaves().node_bytes;
    Buffer plain = exercise.plain();
    Transfer{0, plain}.for_each_block(unit, [&](const Transfer& part) {
      Buffer seen(unit);
      require(rig->scheme->debug_access({part.address, seen}, false) &&
                  std::ranges::equal(seen, part.data),
              in_design("a debug read gave other bytes"));
      if (part.address / unit % 4 == 0) {
        ++part.data[1];
        require(rig->scheme->debug_access({part.address + 1, part.data.subspan(1, 1)}, true),
                in_design("a debug write was refused"));
      }
    });
    while (rig->scheme->evict()) {
      rig->scheme->tidy(0).result();
    }
    Transfer{0, plain}.for_each_block(unit, [&](const Transfer& part) {
      require(std::ranges::equal(rig->load(part.address, unit), part.data),
              in_design("memory lost a write"));
    });
  }
}

// Three levels, with nothing kept on chip.
struct BareRig : Rig {
  static constexpr std::uint64_t leaf = 5;
  static constexpr Address address = leaf * line_bytes;

  explicit BareRig(const SchemeDefinition& definition)
      : Rig({.scheme = std::string(definition.name),
             .depth = 3,
             .initial = Initial::fresh,
             .order = {definition.tree == Tree::key ? 2U : 1U}},
            {.metadata_cache = 0}) {
    store(address, Buffer(line_bytes, 7));
  }

  // A failure must come in its own time, and with no data.
  std::optional<Failure> alarm_on_read() {
    Buffer data(line_bytes, 0xaa);
    auto failure = failure_of([&] { scheme->read({address, data}, now, nullptr).result(); });
    require(!failure || (failure->kind == Failure::Kind::integrity && failure->time > now),
            "an alarm had the wrong kind or time");
    require(!failure || data == Buffer(line_bytes, 0xaa), "forged data was released");
    return failure;
  }
};

void check_confidentiality(const SchemeDefinition& scheme) {
  BareRig rig(scheme);
  const auto shows = [&](Address address, int byte) {
    const Buffer line = rig.stored(address, line_bytes);
    return !std::ranges::search_n(line, 4, byte).empty();
  };
  const bool hides = !shows(BareRig::address, 7) && !shows(0, 0) &&
                     rig.stored(0, line_bytes) != rig.stored(line_bytes, line_bytes);
  require_as_claimed(scheme.encrypts(), hides, "hide its data");
}

// Each byte that a read of the leaf depends on, with the level that must raise the alarm. It is
// worked out from the layout, not asked of the scheme.
std::vector<std::pair<Address, unsigned>> bytes_used_by(const Design& design, std::uint64_t leaf) {
  const Layout& layout = design.layout;
  const unsigned depth = layout.depth();
  std::vector<std::pair<Address, unsigned>> used;
  const auto add = [&](Address from, std::uint64_t count, unsigned level) {
    for (std::uint64_t i = 0; i < count; ++i) {
      used.emplace_back(from + i, level);
    }
  };
  add(layout.address_of(depth, leaf), design.settings.leaf, depth);
  add(layout.trailer_of(leaf), layout.trailer_bytes(), depth);
  for (unsigned level = 0; level < depth; ++level) {
    const Address node = layout.address_of(level, layout.ancestor(leaf, depth - level));
    if (design.definition.tree == Tree::key) {
      const std::uint64_t key =
          layout.position(level + 1, layout.ancestor(leaf, depth - level - 1));
      add(node, design.mask_bytes(level), depth);
      add(node + design.mask_bytes(level) + key * node_key_bytes, node_key_bytes, depth);
    } else {
      add(node, layout.level(level).node_bytes, level);
    }
  }
  return used;
}

void check_integrity(const SchemeDefinition& scheme) {
  const BareRig model(scheme);
  const Layout& layout = model.design.layout;
  for (const auto& [address, level] : bytes_used_by(model.design, BareRig::leaf)) {
    BareRig rig(scheme);
    rig.byte_at(address) ^= 1 << address % 8;
    const std::optional<Failure> alarm = rig.alarm_on_read();
    require_as_claimed(scheme.authenticates(), alarm.has_value(),
                       fmt::format("detect a flipped bit at {:#x}", address));
    require(!alarm || alarm->level == level, "an alarm named the wrong level");
  }

  BareRig rig(scheme);
  rig.store(0, Buffer(line_bytes, 8));
  rig.poke(BareRig::address, rig.stored(0, line_bytes));
  rig.poke(layout.trailer_of(BareRig::leaf),
           rig.stored(layout.trailer_of(0), layout.trailer_bytes()));
  require_as_claimed(scheme.authenticates(), rig.alarm_on_read().has_value(), "detect a splice");
}

void check_replay(const SchemeDefinition& scheme) {
  const bool claimed = scheme.tree != Tree::none;
  for (const bool whole_image : {false, true}) {
    for (const bool by_write : {false, true}) {
      BareRig rig(scheme);
      const Layout& layout = rig.design.layout;
      const Address tree = claimed ? layout.address_of(0, 0) : layout.total_bytes();
      const auto old_lines = rig.lines;
      rig.store(BareRig::address, Buffer(line_bytes, 2));
      for (const auto& [number, line] : old_lines) {
        rig.lines[number] = whole_image || number * line_bytes < tree ? line : rig.lines[number];
      }
      rig.writes.clear();
      const auto alarm =
          by_write ? failure_of([&] { rig.store(BareRig::address, {3}); }) : rig.alarm_on_read();
      require_as_claimed(claimed, alarm.has_value(), "detect a replay");
      // Only a key tree, whose keys are always new, may write before it has verified.
      require(!alarm || rig.writes.empty() || scheme.tree == Tree::key,
              "it wrote on the strength of replayed metadata");
    }
  }
}

void check_freshness(const SchemeDefinition& scheme) {
  constexpr std::size_t writes = 300;
  BareRig rig(scheme);
  std::set<Buffer> ciphertexts;
  for (std::size_t write = 0; write < writes; ++write) {
    rig.store(BareRig::address, Buffer(line_bytes, 7));
    ciphertexts.insert(rig.stored(BareRig::address, line_bytes));
  }
  require_as_claimed(scheme.tree != Tree::none && scheme.encrypts(),
                     ciphertexts.size() == writes && rig.reused_nonces == 0,
                     "encrypt each write under a new nonce or key");
}

// Plays each job's plan on the cores' twins, which is what gives its timing.
struct PlanRig : Rig {
  using Rig::Rig;

  void submit(CipherJob& job) override {
    const Mode& mode = ciphers.mode(job.unit);
    const UnitDesign unit(mode, design.engine);
    const auto flight = std::make_shared<Flight>(job, mode.shape(job));
    Datapath datapath(unit, UnitParts(unit));
    datapath.enqueue(flight);
    datapath.run_until(*flight, &Flight::finished);
    Rig::submit(job);

    const CipherJob& planned = flight->job;
    require(std::ranges::equal(planned.stored, job.stored) &&
                std::ranges::equal(planned.plain, job.plain) && planned.old_tag == job.old_tag &&
                planned.new_tag == job.new_tag,
            fmt::format("the plan of {} to {} gives other results than its execute", mode.name,
                        operation_names.at(static_cast<std::size_t>(job.operation))));
  }
};

void check_plan(const SchemeDefinition& scheme) {
  for (const std::uint64_t leaf : {64, 128}) {
    PlanRig rig({.scheme = std::string(scheme.name),
                 .size = 16 * kib,
                 .leaf = leaf,
                 .counter_bits = 50,
                 .update = Update::eager,
                 .initial = Initial::fresh},
                {});
    Exercise(rig, 1).run(12);
  }
}

// Lone requests through a real engine, which must give the same in both timing styles.
class TimingTrial {
 public:
  TimingTrial(const std::string& scheme, Release release, Update update) {
    const Design design({.scheme = scheme, .size = 32 * kib, .minor_bits = 2, .update = update},
                        {.metadata_cache = 1024, .release = release}, 1);
    for (const bus::Timing timing : {bus::Timing::lt, bus::Timing::at}) {
      EngineBench& bench = benches_.emplace_back(sc_core::sc_gen_unique_name("bench"), design,
                                                 EngineBench::Options{timing});
      bench.driver.body = [&bench, &trail = trails_.emplace_back()] {
        Random random(1, Stream::test);
        for (int i = 0; i < 150; ++i) {
          const Address address = random.below(i % 3 == 0 ? 4 : 512) * line_bytes;
          const Access access =
              bench.driver.perform(i % 2 == 0 ? Access::read(address, line_bytes)
                                              : Access::write(address, Data(line_bytes, i)));
          trail.emplace_back(access.ok(), access.data, access.latency());
          bench.driver.pause(10'000 * microsecond);
        }
      };
    }
  }

  void check() const {
    const auto& [loose, approximate] = std::tie(benches_.front(), benches_.back());
    require(loose.driver.finished() && approximate.driver.finished(), "a request never ended");
    const auto differs = std::ranges::mismatch(trails_.front(), trails_.back()).in1;
    require(differs == trails_.front().end(), fmt::format("request {} differs in data or latency",
                                                          differs - trails_.front().begin()));
    require(loose.memory.bytes == approximate.memory.bytes, "memory ends up different");
  }

 private:
  std::deque<EngineBench> benches_;
  std::deque<std::vector<std::tuple<bool, Data, Time>>> trails_;
};

}  // namespace

Faults conformance_faults(const std::vector<std::string>& schemes) {
  Faults faults;
  const auto attempt = [&](std::string_view scheme, const char* name, const auto& check) {
    try {
      check();
    } catch (const std::exception& fault) {
      faults.push_back(fmt::format("{}: {}: {}", scheme, name, fault.what()));
    }
  };

  std::map<std::string, std::deque<TimingTrial>> trials;
  for (const std::string& name : schemes) {
    const SchemeDefinition& scheme = find_scheme(name);
    for (const auto& [label, check] : {std::pair{"array", &check_array},
                                       {"confidentiality", check_confidentiality},
                                       {"integrity", check_integrity},
                                       {"replay", check_replay},
                                       {"freshness", check_freshness},
                                       {"plan", check_plan}}) {
      attempt(name, label, std::bind_front(check, scheme));
    }
    trials[name].emplace_back(name, Release::verified, Update::lazy);
    trials[name].emplace_back(name, Release::early, Update::eager);
  }
  sc_core::sc_start();
  for (const auto& trial : trials) {
    attempt(trial.first, "timing",
            [&] { std::ranges::for_each(trial.second, &TimingTrial::check); });
  }
  return faults;
}

}  // namespace memgrove::test
