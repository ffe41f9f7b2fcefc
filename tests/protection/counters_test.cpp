// The counter formats, alone and in a tree.

#include "exercise.hpp"
#include "protection/nonce_tree/counter_pool.hpp"
#include "support/catch.hpp"

namespace memgrove::protection {
namespace {

using test::Buffer;
using test::Rig;

// One node of counters.
struct Line {
  explicit Line(const ProtectionSettings& settings, unsigned height = 0)
      : format(Design(settings, {}, 1).settings, height), bytes(format.stored_bytes()) {}

  // Returns how many counters the last increment changed.
  std::uint64_t write(std::uint64_t child, std::uint64_t times = 1) {
    std::uint64_t changed = 0;
    for (; times > 0; --times) {
      changed = format.changed_by_increment(bytes, child);
      if (!format.increment(bytes, child)) {
        throw std::overflow_error("exhausted");
      }
    }
    return changed;
  }
  void write_each(std::uint64_t first, std::uint64_t end) {
    for (; first < end; ++first) {
      write(first);
    }
  }
  std::uint64_t writes_to_overflow(std::uint64_t child) {
    std::uint64_t writes = 1;
    while (write(child) == 1) {
      ++writes;
    }
    return writes;
  }
  std::uint64_t operator[](std::uint64_t child) const { return format.value(bytes, child); }

  CounterFormat format;
  Buffer bytes;
};

const ProtectionSettings vault{.counters = Counters::vault};
const ProtectionSettings morphable{.counters = Counters::morphable};

TEST_CASE("Split counters overflow by the group") {
  const CounterFormat format(
      {.arity = 4, .counters = Counters::split, .counter_bits = 5, .minor_bits = 3, .group = 2});
  Buffer node(format.stored_bytes());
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

  Buffer message(format.message_bytes(), 0xff);
  format.expand(node, message);
  Buffer expected(32);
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

TEST_CASE("VAULT's local counters widen as its arity shrinks") {
  using Shape = std::pair<std::uint64_t, unsigned>;
  const std::array<Shape, 4> shapes{{{64, 6}, {32, 12}, {16, 24}, {16, 24}}};
  for (unsigned height = 0; height < shapes.size(); ++height) {
    const Line line(vault, height);
    CHECK(Shape{line.format.arity(), line.format.minor_bits()} == shapes[height]);
    CHECK(line.format.stored_bits() == 448);
  }
  Line line(vault, 1);
  CHECK(line.writes_to_overflow(31) == 4096);
  CHECK(line[0] == 4096);
}

TEST_CASE("Compressed morphable minors narrow as more of them are used") {
  const std::map<std::uint64_t, unsigned> widths{{1, 16}, {16, 16}, {17, 8}, {32, 8},
                                                 {33, 7}, {36, 7},  {37, 6}, {42, 6},
                                                 {43, 5}, {51, 5},  {52, 4}, {64, 4}};
  for (const auto& [used, width] : widths) {
    INFO(used);
    Line line(morphable);
    line.write_each(128 - used, 128);
    CHECK(1 + line.writes_to_overflow(127) == 1U << width);
    CHECK(line[0] == 1U << width);
  }

  // A newcomer narrows a minor that then no longer fits.
  Line line(morphable);
  line.write_each(0, 16);
  line.write(0, 299);
  CHECK(line.write(100) == 128);
  CHECK(line[100] == 301);
}

TEST_CASE("Morphable counters rebase, reset a half, and return to compression") {
  Line line(morphable);
  line.write_each(0, 65);
  // Every minor of the first half is 1, which moves into the base once.
  CHECK(line.write(3, 7) == 1);
  CHECK(std::array{line[3], line[4], line[64], line[65]} == std::array{8UL, 1UL, 1UL, 0UL});
  CHECK(line.write(3) == 64);
  CHECK(std::array{line[3], line[4], line[64], line[65]} == std::array{9UL, 9UL, 1UL, 0UL});

  // The base reaches 121 by 14 more resets, and the next would take it past 127.
  CHECK(line.write(3, 14UL * 8) == 64);
  CHECK(line.write(3, 8) == 128);
  CHECK(std::array{line[3], line[65]} == std::array{256UL, 256UL});
  CHECK(line.writes_to_overflow(3) == 65'536);
}

TEST_CASE("Morphable counters are exhausted before they outgrow their width") {
  Line line({.counters = Counters::morphable, .counter_bits = 32});
  boost::endian::store_little_u64(line.bytes.data(), (0x1'0000'0000UL - 2 * 65'536UL) << 7);
  line.write(0, 2 * 65'536UL - 1);
  CHECK(line[0] == 0xffff'ffff);
  CHECK_THROWS(line.write(0));
}

TEST_CASE("An increment raises just the counters that it announces, whatever the writes") {
  Random random(1, Stream::test);
  for (const ProtectionSettings& settings : {vault, morphable}) {
    Line line(settings);
    const std::uint64_t arity = line.format.arity();
    std::set<std::uint64_t> extents;
    std::vector<std::uint64_t> values(arity);
    int wrong = 0;
    for (std::uint64_t write = 0, busy = arity; write < 20'000; ++write) {
      busy = write % 500 == 0 ? std::min(arity, 1 + random.below(2 * arity)) : busy;
      const std::uint64_t child =
          busy < arity && random.below(3) == 0 ? 0 : random.below(busy) * 37 % arity;
      const std::uint64_t changed = *extents.insert(line.write(child)).first;
      for (std::uint64_t other = 0; other < arity; ++other) {
        const std::uint64_t old = std::exchange(values[other], line[other]);
        const bool announced = other / changed == child / changed;
        wrong += (announced ? values[other] > old : values[other] == old) ? 0 : 1;
      }
    }
    CHECK(wrong == 0);
    CHECK(extents == std::set<std::uint64_t>{1, 64, arity});
  }
}

TEST_CASE("Aged VAULT and morphable counters overflow at the steady rate from the start") {
  for (const ProtectionSettings& settings : {vault, morphable}) {
    constexpr int writes = 1'000'000;
    Random random(2, Stream::test);
    Line line(settings);
    const CounterPool pool(Design(settings, {}, 1).settings, 1);
    int steady = 0;
    int first = 0;
    for (int write = 0; write < writes; ++write) {
      const std::uint64_t child = random.below(line.format.arity());
      steady += line.write(child) > 1 ? 1 : 0;
      first += line.format.overflows(pool.counters_of(random.next()), child) ? 1 : 0;
    }
    CHECK(first == Approx(steady).epsilon(0.2));
  }
}

TEST_CASE("Overflows at every level keep the data and reuse no nonce, in any order") {
  const auto overflows = [](ProtectionSettings settings, int requests) {
    settings.update = Update::eager;
    Rig rig(settings, {.metadata_cache = 512});
    rig.shuffled = true;
    test::Exercise exercise(rig, 1);
    exercise.run(requests);
    CHECK(exercise.wrong_reads == 0);
    CHECK(rig.reused_nonces == 0);
    return rig.scheme->statistics.overflows;
  };
  const auto split =
      overflows({.depth = 7, .arity = 2, .counters = Counters::split, .minor_bits = 2}, 400);
  CHECK(std::ranges::min(split) > 0);
  CHECK(overflows({.size = 200 * line_bytes, .counters = Counters::vault}, 3000).back() > 0);
  // The parent of these 79 nodes rebases too.
  CHECK(std::ranges::min(
            overflows({.size = 10'000 * line_bytes, .counters = Counters::morphable}, 3000)) > 0);
  CHECK(overflows({.scheme = "bonsai", .size = 200 * line_bytes, .counters = Counters::morphable},
                  3000)
            .back() > 0);
}

TEST_CASE("A VAULT tree that is rebuilt again and again never goes back to a nonce") {
  Rig rig({.scheme = "crystalor",
           .size = 3UL * 64 * 32 * line_bytes,
           .counters = Counters::vault,
           .update = Update::eager,
           .initial = Initial::fresh},
          {});
  const Layout& layout = rig.design.layout;
  const CounterFormat middle(rig.design.settings, 1);
  const auto counter_of_first_node = [&] {
    return middle.value(rig.stored(layout.address_of(1, 0), 64), 0);
  };
  // One overflow of 64 minors of 6 bits stands for at most 64 * 63 + 1 writes.
  for (std::uint64_t round = 1; round <= 3; ++round) {
    for (int write = 0; write < 65; ++write) {
      rig.store(0, Buffer(64, round));
    }
    const std::uint64_t before = counter_of_first_node();
    rig.scheme->lose_power();
    rig.now = rig.scheme->recover(rig.now).result();
    CHECK(counter_of_first_node() == round * (64 * 63 + 1) + round);
    CHECK(counter_of_first_node() > before);
    CHECK(rig.load(0) == Buffer(64, round));
    CHECK(rig.load(layout.data_bytes() - 64) == Buffer(64, 0));
  }
}

}  // namespace
}  // namespace memgrove::protection
