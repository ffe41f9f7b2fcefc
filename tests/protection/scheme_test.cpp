// What the schemes store, return and refuse.

#include "crypto/ascon_128.hpp"
#include "crypto/flat_ocb.hpp"
#include "crypto/pxor_hash.hpp"
#include "crypto/pxor_mac.hpp"
#include "crypto/sha_256.hpp"
#include "exercise.hpp"
#include "protection/nonce_tree/nonce_tree.hpp"
#include "rig.hpp"
#include "support/catch.hpp"

namespace memgrove::protection {
namespace {

using test::Buffer;
using test::Exercise;
using test::failure_of;
using test::lines_in;
using test::Rig;

TEST_CASE("An overflow does not launder a forged sibling") {
  const char* scheme = GENERATE("crystalor", "bonsai");
  Rig rig({.scheme = scheme, .depth = 2, .minor_bits = 1, .initial = Initial::fresh}, {});
  rig.store(0, Buffer(64, 1));
  rig.byte_at(5 * line_bytes) ^= 1;
  const auto failure = failure_of([&] { rig.store(0, Buffer(64, 2)); });
  REQUIRE(failure);
  CHECK(failure->address == 5 * line_bytes);
}

TEST_CASE("An exhausted counter stops the run") {
  for (const auto& [scheme, counters] :
       {std::pair{"elm2", Counters::plain}, {"elm2", Counters::split}, {"tec", Counters::plain}}) {
    for (const Update update : {Update::lazy, Update::eager}) {
      Rig rig({.scheme = scheme,
               .depth = 2,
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

TEST_CASE("TEC seals each block under its address and its counter") {
  Rig rig({.scheme = "tec", .depth = 1, .arity = 4, .counter_bits = 64, .update = Update::eager},
          {});
  rig.store(128, Buffer(64, 9));
  rig.store(128, Buffer(64, 7));
  const crypto::Ascon128 ascon(KeyStore(1).draw({{"ascon-128", 16}}));
  const auto sealed = [&](Address address, Buffer text) {
    const crypto::Block tag = ascon.encrypt(crypto::make_nonce(address, 2), text, text);
    return std::pair{text, Buffer(tag.begin(), tag.begin() + 8)};
  };
  CHECK(std::pair{rig.stored(128, 64), rig.stored(256 + 2 * 8, 8)} == sealed(128, Buffer(64, 7)));
  Buffer counters(32);
  counters[16] = 2;
  CHECK(std::pair{rig.stored(320, 32), rig.stored(320 + 32, 8)} == sealed(320, counters));
}

TEST_CASE("A hash tree's node holds the hashes of its children") {
  const std::string scheme = GENERATE("merkle", "bonsai");
  Rig rig({.scheme = scheme, .depth = 2, .update = Update::eager}, {});
  const Layout& layout = rig.design.layout;
  rig.store(layout.data_bytes() - 64, Buffer(64, 9));
  Buffer expected;
  for (std::uint64_t child = 0; child < 4; ++child) {
    const crypto::Block hash = crypto::Sha256().truncated_hash(
        rig.stored(layout.address_of(1, child), layout.level(1).node_bytes));
    expected.insert(expected.end(), hash.begin(), hash.end());
  }
  CHECK(rig.stored(layout.address_of(0, 0), 64) == expected);
  CHECK(rig.stored(layout.address_of(1, 3), 64) != rig.stored(layout.address_of(1, 2), 64));
}

TEST_CASE("A serial tree moves the lines that hand arithmetic gives") {
  const auto [scheme, tag_lines] =
      GENERATE(table<const char*, unsigned>({{"tec", 1}, {"bonsai", 1}, {"merkle", 0}}));
  for (const Update update : {Update::lazy, Update::eager}) {
    Rig rig({.scheme = scheme, .depth = 4, .update = update}, {});
    rig.load(0);
    CHECK(lines_in(rig.reads) == 1 + tag_lines + 4);
    rig.reads.clear();
    // Only Merkle replaces a leaf unread.
    rig.store(64, Buffer(64, 1));
    CHECK(lines_in(rig.reads) == tag_lines);
    CHECK(lines_in(rig.writes) == (update == Update::lazy ? 1 : 1 + tag_lines + 4));
    CHECK(rig.scheme->dirty_entries() == (update == Update::lazy ? 1 + tag_lines : 0));
  }
}

TEST_CASE("A hash tree writes only the changed lines of a wide block") {
  Rig rig({.scheme = "merkle", .depth = 1, .arity = 64, .leaf = 512}, {.metadata_cache = 0});
  rig.store(60, Buffer(8, 1));
  CHECK(lines_in(rig.reads) == 8 + 16);
  CHECK(lines_in(rig.writes) == 2 + 1);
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
  const std::map<std::string, std::uint64_t> plain_cycles{{"sit", 13},
                                                          {"elm2", 17},
                                                          {"meas-v2", 3 + 19},
                                                          {"bonsai", 13},
                                                          {"tec", (4 + 14 + 4) + (4 + 14)}};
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
