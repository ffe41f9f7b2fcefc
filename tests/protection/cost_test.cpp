// The model's structure against the papers' tables and hand arithmetic.

#include "protection/cost.hpp"

#include "base/errors.hpp"
#include "elm_table.hpp"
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

TEST_CASE("TEC opens its levels in sequence, and a hash tree updates them in sequence") {
  // At 3 rounds a cycle: p^12, a p^6 for each 8 bytes, and p^12. A node has 56 bytes.
  constexpr std::uint64_t node = 4 + 7 * 2 + 4;
  constexpr std::uint64_t leaf = 4 + 8 * 2 + 4;
  CHECK(cost({.scheme = "tec", .depth = 5}).verify_cycles == 5 * node + leaf);
  // A line and its padding are two chunks.
  constexpr std::uint64_t hash = 2UL * 65;
  const Cost merkle = cost({.scheme = "merkle", .depth = 5});
  CHECK(merkle.verify_cycles == hash);
  CHECK(merkle.update_cycles == 6 * hash);
  CHECK(merkle.line_update_cycles == 6 * hash);
  CHECK(cost({.scheme = "bonsai", .depth = 5}).update_cycles == hash + 5 * hash);
}

TEST_CASE("Storage matches Table 1 of the MEAS paper") {
  for (const std::uint64_t arity : {2, 4, 8, 64}) {
    for (const std::uint64_t leaf : {64, 512}) {
      const auto bits_per_leaf = [&](const char* scheme) {
        const Cost design =
            cost({.scheme = scheme, .size = tib, .arity = arity, .leaf = leaf, .counter_bits = 64});
        return Approx(8.0 * static_cast<double>(design.metadata_bytes_packed * leaf) / tib);
      };
      const double growth = static_cast<double>(arity) / static_cast<double>(arity - 1);
      CHECK(bits_per_leaf("meas-v2") == growth * 128 + 128);
      CHECK(bits_per_leaf("elm2") == growth * (64 + 64));
      CHECK(bits_per_leaf("tec") == growth * (64 + 64));
      CHECK(bits_per_leaf("merkle") == growth * 128);
    }
  }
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
  for (const SchemeDefinition& scheme : scheme_catalogue()) {
    const Layout layout = Design({.scheme = std::string(scheme.name)}, {}, 1).layout;
    CHECK((layout.depth() == 0 || layout.level(0).slot_bytes == 64));
  }

  // 2^22 leaves.
  const auto nodes_by_level = [](const ProtectionSettings& settings) {
    const Layout layout = Design(settings, {}, 1).layout;
    std::vector<std::uint64_t> nodes(layout.depth());
    for (unsigned level = 0; level < layout.depth(); ++level) {
      nodes[level] = layout.level(level).nodes;
      CHECK(layout.level(level).slot_bytes == 64);
    }
    return nodes;
  };
  using Nodes = std::vector<std::uint64_t>;
  CHECK(nodes_by_level({.counters = Counters::vault}) == Nodes{1, 8, 128, 2048, 65'536});
  CHECK(nodes_by_level({.counters = Counters::morphable}) == Nodes{1, 2, 256, 32'768});
  CHECK(nodes_by_level({.scheme = "bonsai", .hash_bits = 64}) ==
        Nodes{1, 2, 16, 128, 1024, 8192, 65'536});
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
      {{.scheme = "crystalor", .counters = Counters::morphable}, "a nonce could repeat"},
      {{.counters = Counters::vault, .recovery = Recovery::scue}, "scue needs plain counters"},
      {{.arity = 8, .counters = Counters::vault}, "arity: vault counters put 64"},
      {{.tag_bits = 72, .counters = Counters::morphable}, "tag_bits: morphable counters leave 64"},
      {{.counters = Counters::vault, .counter_bits = 24}, "counter_bits: vault"},
      {{.scheme = "tec", .counters = Counters::split}, "counters: tec has only plain"},
      {{.scheme = "tec", .recovery = Recovery::scue}, "recovery: tec is not a nonce tree"},
      {{.scheme = "merkle", .counters = Counters::plain}, "counters: merkle has no counters"},
      {{.scheme = "bonsai", .counters = Counters::vault}, "counters: vault shapes"},
      {{.scheme = "bonsai", .counter_bits = 7}, "minor_bits"},
      {{.scheme = "bonsai", .initial = Initial::aged}, "initial: bonsai needs fresh"},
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

}  // namespace
}  // namespace memgrove::protection
