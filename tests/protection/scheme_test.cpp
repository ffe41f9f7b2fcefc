// What the schemes store, return and refuse.

#include <list>

#include "crypto/flat_ocb.hpp"
#include "crypto/pxor_hash.hpp"
#include "crypto/pxor_mac.hpp"
#include "protection/failure.hpp"
#include "protection/nonce_tree/nonce_tree.hpp"
#include "rig.hpp"
#include "support/catch.hpp"

namespace memgrove::protection {
namespace {

using test::Buffer;
using test::Rig;

// Plaintext is made of these two bytes alone, which ciphertext is not for long.
constexpr std::uint8_t plain_byte = 0x50;

template <typename Value>
Value pick(Random& random, std::initializer_list<Value> values) {
  return values.begin()[random.below(values.size())];
}

std::unique_ptr<Rig> random_rig(std::uint64_t seed) {
  Random random(seed, Stream::test);
  const auto schemes = scheme_catalogue().subspan(1);
  const SchemeDefinition& scheme = schemes[seed % schemes.size()];
  ProtectionSettings settings{.scheme = std::string(scheme.name)};
  settings.arity = pick<std::uint64_t>(random, {2, 2, 4, 4, 8, 16, 64, 1024});
  settings.leaf = pick<std::uint64_t>(random, {64, 64, 64, 128, 256, 4096});
  settings.size = settings.leaf * (1 + random.below(settings.leaf == 4096 ? 12 : 200));
  settings.roots = pick<std::uint64_t>(random, {1, 1, 3, 8});
  settings.tag_bits = 8 * (5 + random.below(scheme.widest_tag_bits / 8 - 4));
  if (scheme.tag_is_iv) {
    settings.tag_bits = scheme.tag_bits;
  }
  settings.update = pick(random, {Update::lazy, Update::eager});
  settings.initial = pick(random, {Initial::fresh, Initial::aged});
  if (scheme.tree == Tree::nonce) {
    settings.counters = pick(random, {Counters::plain, Counters::split, Counters::split});
    settings.counter_bits = 28 + random.below(37);
    settings.minor_bits = 1 + random.below(3);
    settings.group = std::min(*settings.arity, pick<std::uint64_t>(random, {2, 4, 8, 64}));
    if (settings.counters == Counters::plain && scheme.recovery == Recovery::none) {
      settings.recovery = pick(random, {Recovery::none, Recovery::scue, Recovery::anubis});
      settings.initial = settings.recovery == Recovery::scue ? Initial::fresh : settings.initial;
    }
  } else {
    settings.mask_bits = pick<std::uint64_t>(random, {64, 128});
    settings.order.resize(Design(settings, {}, 1).layout.depth() + 1);
    std::ranges::generate(settings.order,
                          [&] { return pick<std::uint64_t>(random, {1, 1, 2, 8}); });
  }
  const EngineSettings engine{
      .metadata_cache = pick<std::uint64_t>(random, {0, 128, 256, 512, 2048, 65536}),
      .cache_ways = pick<std::uint64_t>(random, {1, 2, 8}),
      .tag_cache_percent = pick<std::uint64_t>(random, {0, 25, 50})};
  return std::make_unique<Rig>(settings, engine, seed);
}

// Random requests, as many at once as the rig allows, checked against a plain array.
class Exercise {
 public:
  Exercise(Rig& rig, std::uint64_t seed)
      : rig_(rig), random_(seed, Stream::test, 2), plain_(rig.design.layout.data_bytes()) {}

  void run(int requests) {
    while (requests > 0 || !tasks_.empty()) {
      const bool has_room = requests > 0 && tasks_.size() < 12;
      if (has_room && (tasks_.empty() || random_.below(4) == 0)) {
        tasks_.push_back(request());
        --requests;
      } else if (!rig_.step()) {
        throw std::runtime_error("deadlock");
      }
      tasks_.remove_if([](const Task<bool>& task) { return task.done() && task.result(); });
    }
  }

  const Buffer& plain() const { return plain_; }
  int wrong_reads = 0;

 private:
  Task<bool> request() {
    const std::uint64_t leaf_bytes = rig_.design.settings.leaf;
    const std::uint64_t leaves = plain_.size() / leaf_bytes;
    const std::uint64_t leaf =
        random_.below(random_.below(3) == 0 ? std::min(leaves, 5UL) : leaves);
    const bool is_write = random_.below(2) == 0;
    int& users = users_[leaf];
    if (users < 0 || (is_write && users > 0)) {
      co_return true;
    }
    users += is_write ? -1 : 1;

    const bool whole = random_.below(2) == 0;
    const std::uint64_t offset = whole ? 0 : random_.below(leaf_bytes);
    Buffer data(whole ? leaf_bytes : 1 + random_.below(leaf_bytes - offset));
    std::ranges::generate(data, [&] { return plain_byte + random_.below(2); });
    const Buffer enables = random_.below(4) == 0 ? Buffer{0xff, 0, 0xff} : Buffer{};
    const Transfer transfer{leaf * leaf_bytes + offset, data, enables};
    Buffer expected = data;
    for (std::size_t i = 0; i < data.size(); ++i) {
      if (enables.empty() || i % 3 != 1) {
        std::uint8_t& byte = plain_[transfer.address + i];
        expected[i] = byte = is_write ? data[i] : byte;
      }
    }

    const EarlyRelease release = [&](const Outcome&) { wrong_reads += data != expected ? 1 : 0; };
    const bool early = random_.below(3) == 0;
    const Task<Outcome> task = is_write
                                   ? rig_.scheme->write(transfer, 0)
                                   : rig_.scheme->read(transfer, 0, early ? &release : nullptr);
    co_await task;
    wrong_reads += data != expected ? 1 : 0;
    users -= is_write ? -1 : 1;
    co_await rig_.scheme->tidy(0);
    co_return true;
  }

  Rig& rig_;
  Random random_;
  Buffer plain_;
  std::map<std::uint64_t, int> users_;  // Readers of each leaf, or -1 for a writer.
  std::list<Task<bool>> tasks_;
};

bool holds_plaintext(const Rig& rig) {
  return std::ranges::any_of(rig.lines, [&](const auto& entry) {
    const auto& [number, line] = entry;
    const bool is_data = number * line_bytes < rig.design.layout.data_bytes();
    const auto is_plain = [&](int byte, int) {
      return byte / 2 == plain_byte / 2 || (is_data && byte == 0);
    };
    return std::search_n(line.begin(), line.end(), 8, 0, is_plain) != line.end();
  });
}

void check_random_designs(bool shuffled) {
  std::map<unsigned, std::uint64_t> overflows_by_level;
  for (std::uint64_t seed = 0; seed < 243; ++seed) {
    INFO("seed " << seed);
    const auto rig = random_rig(seed);
    rig->shuffled = shuffled;
    Exercise exercise(*rig, seed);
    exercise.run(*rig->design.settings.arity > 64 || rig->design.settings.leaf > 256 ? 60 : 400);
    CHECK(exercise.wrong_reads == 0);
    CHECK((rig->reused_nonces == 0) == (rig->design.definition.tree != Tree::none));
    CHECK_FALSE(holds_plaintext(*rig));

    Buffer seen(exercise.plain().size());
    Transfer{0, seen}.for_each_block(rig->design.settings.leaf, [&](const Transfer& part) {
      rig->scheme->debug_access(part, false);
    });
    CHECK(seen == exercise.plain());
    for (unsigned level = 0; level < rig->design.layout.depth(); ++level) {
      overflows_by_level[level] += rig->scheme->statistics.overflows[level];
    }
  }
  for (unsigned level = 0; level < 7; ++level) {
    CHECK(overflows_by_level[level] > 0);
  }
}

TEST_CASE("Random designs agree with a plain array") {
  check_random_designs(false);
}

TEST_CASE("Random designs agree with a plain array when work ends in any order") {
  check_random_designs(true);
}

std::optional<Failure> failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Failure& failure) {
    return failure;
  }
  return std::nullopt;
}

// Where each byte that a read of `leaf` depends on lies, with its level.
std::vector<std::pair<Address, unsigned>> bytes_used_by(const Design& design, std::uint64_t leaf) {
  const Layout& layout = design.layout;
  std::vector<std::pair<Address, unsigned>> used;
  const auto add = [&](Address from, std::uint64_t count, unsigned level) {
    for (std::uint64_t i = 0; i < count; ++i) {
      used.emplace_back(from + i, level);
    }
  };
  add(layout.address_of(layout.depth(), leaf), design.settings.leaf, layout.depth());
  add(layout.trailer_of(leaf), layout.trailer_bytes(), layout.depth());
  for (unsigned level = layout.depth(); level-- > 0; leaf = layout.ancestor(leaf)) {
    const Address node = layout.address_of(level, layout.ancestor(leaf));
    if (design.definition.tree == Tree::nonce) {
      add(node, layout.level(level).node_bytes, level);
    } else {
      add(node, design.mask_bytes(level), layout.depth());
      add(node + design.mask_bytes(level) + 16 * layout.position(leaf), 16, layout.depth());
    }
  }
  return used;
}

TEST_CASE("A flipped bit in any byte that a read uses is caught, and no data is released") {
  for (const SchemeDefinition& scheme : test::tree_schemes()) {
    const ProtectionSettings settings{.scheme = std::string(scheme.name),
                                      .depth = 3,
                                      .initial = Initial::fresh,
                                      .order = {scheme.tree == Tree::key ? 2U : 1U}};
    constexpr std::uint64_t leaf = 37;
    for (const auto& [address, level] : bytes_used_by(Design(settings, {}, 1), leaf)) {
      INFO(scheme.name << " at " << address);
      Rig rig(settings, {.metadata_cache = 0});
      rig.store(leaf * line_bytes, Buffer(64, 7));
      rig.byte_at(address) ^= 1 << address % 8;
      Buffer data(64, 0xaa);
      const auto failure =
          failure_of([&] { rig.scheme->read({leaf * 64, data}, rig.now, nullptr).result(); });
      REQUIRE(failure);
      CHECK(failure->kind == Failure::Kind::integrity);
      CHECK(failure->level == level);
      CHECK(failure->time > rig.now);
      CHECK(data == Buffer(64, 0xaa));
    }
  }
}

TEST_CASE("A replay of the whole image is caught, by reads and by writes that merge") {
  for (const SchemeDefinition& scheme : test::tree_schemes()) {
    for (const bool by_write : {false, true}) {
      INFO(scheme.name);
      Rig rig({.scheme = std::string(scheme.name), .depth = 3}, {.metadata_cache = 0});
      rig.store(0, Buffer(64, 1));
      const auto old_image = rig.lines;
      rig.store(0, Buffer(64, 2));
      rig.lines = old_image;
      rig.writes.clear();
      CHECK(failure_of([&] { by_write ? rig.store(0, {3}) : void(rig.load(0)); }));
      // Writing under a counter that was rolled back would reuse a nonce.
      CHECK((rig.writes.empty() || scheme.tree == Tree::key));
    }
  }
}

TEST_CASE("An overflow does not launder a forged sibling") {
  Rig rig({.scheme = "crystalor", .depth = 2, .minor_bits = 1, .initial = Initial::fresh}, {});
  rig.store(0, Buffer(64, 1));
  rig.byte_at(5 * line_bytes) ^= 1;
  const auto failure = failure_of([&] { rig.store(0, Buffer(64, 2)); });
  REQUIRE(failure);
  CHECK(failure->address == 5 * line_bytes);
}

TEST_CASE("An exhausted counter stops the run") {
  for (const Counters counters : {Counters::plain, Counters::split}) {
    for (const Update update : {Update::lazy, Update::eager}) {
      Rig rig({.depth = 2,
               .arity = 8,
               .counters = counters,
               .counter_bits = 4,
               .minor_bits = 2,
               .update = update,
               .initial = Initial::fresh},
              {});
      for (int write = 0; write < 15; ++write) {
        // An eager root counts every write, wherever it goes.
        rig.store(update == Update::eager ? write * line_bytes : 0, Buffer(64, 1));
      }
      const auto failure = failure_of([&] { rig.store(0, Buffer(64, 2)); });
      REQUIRE(failure);
      CHECK(failure->kind == Failure::Kind::counter_exhausted);
      CHECK(rig.reused_nonces == 0);
    }
  }
}

TEST_CASE("Memory holds what the modes' definitions give") {
  Rig rig({.depth = 1, .counter_bits = 56, .update = Update::eager, .initial = Initial::fresh}, {});
  rig.store(128, Buffer(64, 9));
  rig.store(128, Buffer(64, 7));
  KeyStore keys(1);
  const crypto::FlatOcb ae(crypto::FlatOcb::Mask::multiply, keys.draw({{"flat-ocb", 48}}));
  Buffer cipher(64);
  const crypto::Block tag = ae.encrypt(crypto::make_nonce(128, 2), Buffer(64, 7), cipher);
  CHECK(rig.stored(128, 64) == cipher);
  CHECK(rig.stored(512 + 2 * 8, 8) == Buffer(tag.begin(), tag.begin() + 8));

  Buffer counters(64);
  counters[2 * 8 + 7] = 2;
  const crypto::Block mac =
      crypto::PxorMac(keys.draw({{"pxor-mac", 32}})).tag(crypto::make_nonce(576, 2), counters);
  Buffer node(56);
  node[14] = 2;
  node.insert(node.end(), mac.begin(), mac.begin() + 8);
  CHECK(rig.stored(576, 64) == node);
}

std::size_t lines_in(const std::vector<Rig::Access>& accesses, std::optional<Traffic> kind = {}) {
  std::size_t lines = 0;
  for (const Rig::Access& access : accesses) {
    if (!kind || access.kind == kind) {
      lines += divide_up(access.address + access.length, 64) - access.address / 64;
    }
  }
  return lines;
}

TEST_CASE("A walk stops at the first cached node, and lazy update waits for eviction") {
  for (const Update update : {Update::lazy, Update::eager}) {
    Rig rig({.depth = 4, .update = update}, {});
    rig.load(0);
    CHECK(lines_in(rig.reads) == 1 + 1 + 4);
    rig.reads.clear();
    rig.load(64);
    CHECK(lines_in(rig.reads) == 1);
    rig.load(64 * line_bytes);
    CHECK(lines_in(rig.reads) == 1 + 1 + 1 + 2);
    rig.store(0, Buffer(64, 1));
    CHECK(lines_in(rig.writes) == (update == Update::lazy ? 1 : 1 + 1 + 4));
    CHECK(rig.scheme->dirty_entries() == (update == Update::lazy ? 2 : 0));
  }
}

TEST_CASE("Only the changed lines of a wide node are written") {
  Rig rig({.depth = 1, .arity = 128, .counter_bits = 64}, {.metadata_cache = 0});
  rig.store(0, Buffer(64, 1));
  CHECK(lines_in(rig.reads, Traffic::counters) == 17);
  CHECK(lines_in(rig.writes, Traffic::counters) == 2);
}

TEST_CASE("An overflow rewrites every sibling and is charged for it") {
  Rig rig({.depth = 2,
           .arity = 8,
           .counters = Counters::split,
           .minor_bits = 1,
           .initial = Initial::fresh},
          {});
  rig.store(0, Buffer(64, 1));
  const Buffer sibling = rig.stored(3 * line_bytes, 64);
  const Time before = rig.now;
  rig.store(0, Buffer(64, 2));
  CHECK(lines_in(rig.reads, Traffic::reencryption) == 7);
  CHECK(lines_in(rig.writes, Traffic::reencryption) == 7);
  CHECK(rig.stored(3 * line_bytes, 64) != sibling);
  // After the lookup, the write holds the unit for 7 cycles. A sibling must be decrypted before it
  // is encrypted, so each holds it for 15 and takes 29.
  CHECK(rig.last.done - before == cycles_to_time(2 + 7 + 6 * 15UL + 29, 2 * gigahertz));
}

TEST_CASE("MEAS renews the keys and masks of a whole path") {
  for (const char* scheme : {"meas-v1", "meas-v2"}) {
    Rig rig(
        {.scheme = scheme, .depth = 3, .arity = 8, .update = Update::eager, .order = {3, 1, 1, 2}},
        {});
    rig.load(0);
    // Version 2 fetches only the lines with the masks and the key.
    CHECK(lines_in(rig.reads) == 2 + (scheme == std::string("meas-v1") ? 3 + 2 + 2 : 3));
    const auto before = rig.lines;
    rig.store(0, Buffer(64, 0));
    CHECK(rig.scheme->statistics.random_bits == 128UL * (4 + 2 + 1));
    for (const auto& [number, line] : before) {
      CHECK(rig.lines.at(number) != line);
    }
    rig.reads.clear();
    CHECK(rig.load(0) == Buffer(64, 0));
    CHECK(lines_in(rig.reads) == 1);
  }
}

TEST_CASE("Crystalor keeps leaves, tags, counters and the recovery tag in step") {
  const ProtectionSettings settings{
      .scheme = "crystalor", .size = 200 * line_bytes, .minor_bits = 2};
  Rig rig(settings, {.metadata_cache = 256});
  Rig untouched(settings, {});
  rig.shuffled = true;
  Exercise exercise(rig, 1);
  exercise.run(1500);
  REQUIRE(rig.scheme->statistics.overflows.back() > 0);

  // From memory alone, as after a power cut.
  const Layout& layout = rig.design.layout;
  const CounterFormat format(rig.design.settings);
  const auto hash_of = [&](Rig& machine) {
    Buffer message(7 * format.message_bytes());
    for (std::size_t node = 0; node < 7; ++node) {
      format.expand(machine.stored(layout.address_of(1, node), 64),
                    Bytes(message).subspan(node * format.message_bytes(), format.message_bytes()));
    }
    return crypto::PxorHash(KeyStore(1).draw({{"pxor-hash", 16}})).hash(message);
  };
  CHECK(dynamic_cast<NonceTree&>(*rig.scheme).recovery_tag() ==
        crypto::xor_blocks(hash_of(rig), hash_of(untouched)));

  Sealer sealer(rig.design, rig.ciphers);
  for (std::uint64_t leaf = 0; leaf < 200; ++leaf) {
    const std::uint64_t counter =
        format.value(rig.stored(layout.address_of(1, leaf / 32), 64), leaf % 32);
    Buffer cipher = rig.stored(leaf * 64, 64);
    Buffer plain(64);
    CHECK(tag_matches(sealer.leaf_tag(Operation::open, leaf, counter, cipher, plain),
                      rig.stored(layout.trailer_of(leaf), 8)));
  }
}

TEST_CASE("A rebuilt counter follows Crystalor's equations, on a memory that has to be scanned") {
  Rig rig({.scheme = "crystalor",
           .depth = 2,
           .arity = 4,
           .minor_bits = 2,
           .group = 2,
           .initial = Initial::fresh},
          {});
  // The first node's leaf 0 gets major 1 and minor 2; the second node's leaf 4 gets minor 3.
  for (const int leaf : {0, 0, 0, 0, 0, 0, 4, 4, 4}) {
    rig.store(leaf * line_bytes, Buffer(64, leaf + 1));
  }
  rig.scheme->lose_power();
  rig.now = rig.scheme->recover(rig.now).result();

  // A major stands for at most 2 * 3 + 1 updates, so the bounds are 9 and 3.
  const CounterFormat format(rig.design.settings);
  const Buffer top = rig.stored(rig.design.layout.address_of(0, 0), 32);
  CHECK(format.value(top, 0) == (9 / 4 + 3 / 4) * 4 + 9 % 4);
  CHECK(format.value(top, 1) == (9 / 4 + 3 / 4) * 4 + 3 % 4);
  CHECK(format.value(top, 2) == 0);
  CHECK(rig.load(4 * line_bytes) == Buffer(64, 5));
  CHECK(rig.load(15 * line_bytes) == Buffer(64, 0));
}

TEST_CASE("Anubis refuses a shadow table that was altered or rolled back") {
  for (const bool rolled_back : {false, true}) {
    Rig rig({.depth = 2, .recovery = Recovery::anubis}, {});
    const Address entry = rig.design.layout.tree_end();
    rig.store(0, Buffer(64, 1));
    const Buffer old = rig.stored(entry, 64);
    rig.store(0, Buffer(64, 2));
    CHECK(lines_in(rig.writes, Traffic::shadow) == 2);
    rig.scheme->lose_power();
    rig.scheme->recover(rig.now).result();
    CHECK(rig.load(0) == Buffer(64, 2));

    rolled_back ? void(rig.poke(entry, old)) : void(rig.byte_at(entry + 7) ^= 2);
    rig.scheme->lose_power();
    CHECK(failure_of([&] { rig.scheme->recover(rig.now).result(); }));
  }
}

TEST_CASE("Crystalor sends nothing to memory before its log has the write") {
  Rig rig({.scheme = "crystalor", .depth = 2, .update = Update::eager, .initial = Initial::fresh},
          {.clock = gigahertz, .metadata_cache = 0, .log_line_time = 100 * nanosecond});
  rig.store(0, Buffer(64, 1));
  CHECK(rig.scheme->statistics.log_writes == 1);
  REQUIRE(rig.writes.size() == 5);
  for (const Rig::Access& write : rig.writes) {
    CHECK(write.at == (21 + 2 * 100) * nanosecond);
  }
}

TEST_CASE("Early release hands over data before the verdict") {
  const std::map<std::string, std::uint64_t> plain_cycles{
      {"sit", 13}, {"elm2", 17}, {"meas-v2", 3 + 19}};
  for (const auto& [scheme, cycles] : plain_cycles) {
    Rig rig({.scheme = scheme, .depth = 1},
            {.clock = gigahertz, .clocks = Clocks::one, .metadata_cache = 0});
    rig.byte_at(rig.design.layout.trailer_of(0)) ^= 1;
    Buffer data(64, 1);
    Time released = 0;
    const EarlyRelease release = [&](const Outcome& outcome) { released = outcome.done; };
    CHECK(failure_of([&] { rig.scheme->read({0, data}, 0, &release).result(); }));
    CHECK(data == Buffer(64, 0));
    CHECK(released == cycles * nanosecond);
  }
}

}  // namespace
}  // namespace memgrove::protection
