// The model's structure against the papers' tables and hand arithmetic.

#include "protection/cost.hpp"

#include "base/errors.hpp"
#include "elm_table.hpp"
#include "protection/nonce_tree/counter_pool.hpp"
#include "rig.hpp"
#include "support/catch.hpp"

namespace memgrove::protection {
namespace {

Cost cost(const ProtectionSettings& settings) {
  return cost_of(Design(settings, {}, 1));
}

TEST_CASE("Cycles match Table 3 of the ELM paper") {
  test::check_elm_table({});
}

TEST_CASE("Cycles match Table 1 of the Crystalor paper") {
  // By MAC input blocks (4 to 128) and leaf bits (512 to 8,192).
  using Table = std::vector<std::vector<std::uint64_t>>;
  const Table update{{21, 25, 33, 49, 81}, {22, 25, 33, 49, 81}, {30, 30, 33, 49, 81},
                     {46, 46, 46, 49, 81}, {78, 78, 78, 78, 81}, {142, 142, 142, 142, 142}};
  const Table verify{{18, 22, 30, 46, 78}, {20, 22, 30, 46, 78}, {28, 28, 30, 46, 78},
                     {44, 44, 44, 46, 78}, {76, 76, 76, 76, 78}, {140, 140, 140, 140, 140}};
  for (std::uint64_t row = 0; row < 6; ++row) {
    for (std::uint64_t column = 0; column < 5; ++column) {
      const std::uint64_t blocks = 4 << row;
      const std::uint64_t leaf = 64 << column;
      INFO(blocks << " blocks, leaf of " << leaf);
      for (const Cost& design :
           {cost({.scheme = "crystalor", .depth = 3, .arity = 8 * blocks, .leaf = leaf}),
            cost({.scheme = "elm2", .depth = 3, .arity = 2 * blocks, .leaf = leaf})}) {
        CHECK(design.update_cycles == update[row][column]);
        CHECK(design.verify_cycles == verify[row][column]);
      }
    }
  }
}

TEST_CASE("MEAS takes its levels in sequence") {
  // A key is two blocks through a 2-stage cipher: 3 cycles. A leaf is p^8, eight p^6 and p^8, at 3
  // rounds a cycle: 3 + 16 + 3.
  CHECK(cost({.scheme = "meas-v2", .depth = 5}).verify_cycles == 5 * 3 + 22);
  // The last key of a node waits for p^8 and seven p^6, and then the cipher.
  CHECK(cost({.scheme = "meas-v1", .depth = 5}).verify_cycles == 5 * (3 + 14 + 2) + 22);
}

TEST_CASE("On one serial core, a path costs the sum of its calls") {
  const auto cycles = [](const char* scheme, std::optional<std::uint64_t> node_units) {
    const EngineSettings engine{.mac_units = node_units, .core = "serial"};
    const Cost found = cost_of(Design({.scheme = scheme, .depth = 3}, engine, 1));
    return std::pair{found.verify_cycles, found.key_bits};
  };
  using Expected = std::pair<std::uint64_t, std::uint64_t>;
  // A node of four counters is two blocks. Each job starts a cycle after the one before has ended.
  CHECK(cycles("sundae", {}) == Expected{(3 * 4 + 10) * 217 + 3, 128});
  CHECK(cycles("lbbb", {}) == Expected{(3 * 3 + 6) * 218 + 3, 128});
  CHECK(cycles("lbbb", 3) == Expected{6 * 218, 128});
}

TEST_CASE("A chained mode waits for the longest leaf on the slowest core") {
  const EngineSettings engine{.mac_units = 1, .core = "serial", .masking = CoreMasking::dom1};
  CHECK(
      cost_of(Design({.scheme = "sundae", .depth = 1, .leaf = 4 * kib}, engine, 1)).update_cycles ==
      2 * (2 + 2 * 256) * 257 + 1);
}

TEST_CASE("Only a scheme with one mode and no recovery can do without units for nodes") {
  CHECK_THROWS_WITH(Design({}, {.mac_units = 0}, 1), ContainsSubstring("mac_units: the leaf unit"));
  const ProtectionSettings recovering{.scheme = "lbbb", .recovery = Recovery::scue};
  CHECK_THROWS_WITH(Design(recovering, {.mac_units = 0}, 1),
                    ContainsSubstring("mac_units: recovery"));
  CHECK(Design(recovering, {}, 1).engine.mac_units == 1);
}

TEST_CASE("Storage matches the papers") {
  const auto percent = [](ProtectionSettings settings) {
    settings.size = gib;
    return 100.0 * static_cast<double>(cost(settings).metadata_bytes_packed) / gib;
  };
  CHECK(percent({.scheme = "meas-v1", .leaf = 128}) == Approx(29.2).margin(0.05));
  CHECK(percent({.scheme = "meas-v2", .leaf = 512}) == Approx(7.3).margin(0.05));
  // Its section 9.4: 4/3 * (128 + 128) / 1024 + 128 / 1024.
  CHECK(percent({.scheme = "meas-v2", .leaf = 128, .order = {2}}) == Approx(45.83).margin(0.01));

  // ELM's section 6.3 gives 65,464 bits, and its Table 4 the state on chip.
  CHECK(cost({.depth = 3, .arity = 8, .tag_bits = 56}).metadata_bytes_packed * 8 == 65'464);
  CHECK(cost({.scheme = "elm1"}).on_chip_bits() == 1208);
  CHECK(cost({.scheme = "elm2"}).on_chip_bits() == 952);
  CHECK(cost({.scheme = "sit", .arity = 128, .leaf = 1024}).key_bits == 8448);

  // Crystalor's 554 GB, and its 312 GB with the major counters that it leaves out.
  ProtectionSettings large{.size = 4 * tib, .arity = 128, .leaf = 128, .counter_bits = 64};
  CHECK(cost(large).metadata_bytes_packed / 1'000'000'000 == 554);
  large.scheme = "crystalor";
  CHECK((cost(large).metadata_bytes_packed + 500'000'000) / 1'000'000'000 == 342);
}

TEST_CASE("The layout matches hand arithmetic") {
  // 100 leaves: 13 lines of tags, then 1, 2 and 13 nodes of one line.
  const Design design({.size = 6400}, {}, 1);
  CHECK(design.layout.depth() == 3);
  CHECK(design.layout.trailer_of(9) == 6400 + 72);
  CHECK(design.layout.address_of(0, 0) == 6400 + 13 * 64);
  CHECK(design.layout.address_of(2, 12) == 6400 + (13 + 1 + 2 + 12) * 64);
  CHECK(design.layout.total_bytes() == 6400 + (13 + 16) * 64);

  const Design sgx({.scheme = "sit", .size = 96 * mib, .roots = 384}, {}, 1);
  CHECK(sgx.layout.depth() == 4);
  CHECK(sgx.layout.roots() == 384);
  CHECK(Design({.size = pib, .arity = 2}, {}, 1).layout.depth() == 44);
  for (const SchemeDefinition& scheme : test::tree_schemes()) {
    CHECK(Design({.scheme = std::string(scheme.name)}, {}, 1).layout.level(0).slot_bytes == 64);
  }
}

TEST_CASE("A design that makes no sense is refused with its key") {
  const std::vector<std::pair<ProtectionSettings, std::string>> cases{
      {{.scheme = "meas-v1", .counters = Counters::split}, "counters: meas-v1 has no counters"},
      {{.counters = Counters::none}, "counters: elm2 needs"},
      {{.scheme = "meas-v2", .recovery = Recovery::crystalor}, "recovery"},
      {{.scheme = "crystalor", .recovery = Recovery::none}, "recovery"},
      {{.counters = Counters::split, .recovery = Recovery::scue}, "scue needs plain counters"},
      {{.counters = Counters::split, .recovery = Recovery::anubis}, "anubis needs plain counters"},
      {{.recovery = Recovery::scue, .initial = Initial::aged}, "initial: aged"},
      {{.order = {2}}, "order: only MEAS"},
      {{.scheme = "meas-v1", .depth = 3, .order = {1, 2}}, "order: give one value, or 4"},
      {{.scheme = "sit", .tag_bits = 128}, "tag_bits"},
      {{.scheme = "sundae", .tag_bits = 64}, "tag_bits: sundae decrypts with its tag"},
      {{.scheme = "crystalor", .counter_bits = 8}, "minor_bits"},
      {{.scheme = "crystalor", .arity = 8, .group = 16}, "group"},
      {{.scheme = "crystalor", .arity = 1024, .minor_bits = 16}, "initial"},
      {{.depth = 7, .arity = 1024}, "more than the limit of 1PiB"},
      {{.size = gib, .depth = 2}, "needs at least 8 levels"},
      {{.size = 1000}, "whole number of 64B leaves"}};
  for (const auto& [settings, message] : cases) {
    CHECK_THROWS_WITH(Design(settings, {}, 1),
                      ContainsSubstring("protection.") && ContainsSubstring(message));
  }
}

TEST_CASE("Split counters overflow by the group") {
  const CounterFormat format(
      {.arity = 4, .counters = Counters::split, .counter_bits = 5, .minor_bits = 3, .group = 2});
  test::Buffer node(format.stored_bytes());
  REQUIRE(node.size() == 2);
  REQUIRE(format.increment(node, 3));
  for (std::uint64_t count = 1; count < 32; ++count) {
    CHECK(format.overflows(node, 2) == (count % 8 == 0));
    REQUIRE(format.increment(node, 2));
    CHECK(format.value(node, 2) == count);
    CHECK(format.value(node, 3) == (count < 8 ? 1 : count / 8 * 8));
    CHECK(format.value(node, 1) == 0);
  }
  CHECK_FALSE(format.increment(node, 2));

  test::Buffer message(format.message_bytes(), 0xff);
  format.expand(node, message);
  test::Buffer expected(32);
  expected[23] = 3;
  expected[24] = 7;
  CHECK(message == expected);
}

TEST_CASE("Aged counters overflow at the steady rate from the start") {
  // The steady rate, by plain arithmetic on one group of eight 8-bit minors.
  Random random(1, Stream::test);
  constexpr int writes = 4'000'000;
  std::array<int, 8> minors{};
  double steady = 0;
  for (int write = 0; write < writes; ++write) {
    if (++minors[random.below(8)] == 256) {
      minors = {};
      steady += 1.0 / writes;
    }
  }
  REQUIRE(steady * 1e6 == Approx(530).epsilon(0.03));

  const auto first_write_rate = [&](Initial initial) {
    const Design design({.scheme = "crystalor", .initial = initial}, {}, 1);
    const CounterFormat format(design.settings);
    const CounterPool pool(design.settings, 1);
    double rate = 0;
    for (int write = 0; write < writes; ++write) {
      rate +=
          format.overflows(pool.counters_of(random.next()), random.below(32)) ? 1.0 / writes : 0;
    }
    return rate;
  };
  CHECK(first_write_rate(Initial::aged) == Approx(steady).epsilon(0.12));
  CHECK(first_write_rate(Initial::fresh) == 0);
}

}  // namespace
}  // namespace memgrove::protection
