#include <list>
#include <map>

#include "base/cache_directory.hpp"
#include "base/calendar.hpp"
#include "base/errors.hpp"
#include "base/histogram.hpp"
#include "base/parameters.hpp"
#include "base/random.hpp"
#include "base/slot_pool.hpp"
#include "base/sparse_table.hpp"
#include "support/catch.hpp"

namespace memgrove {
namespace {

TEST_CASE("Quantities are read exactly") {
  CHECK(parse_quantity("4TiB", Dimension::size) == 4'398'046'511'104);
  CHECK(parse_quantity("1.5 mib", Dimension::size) == 1'572'864);
  CHECK(parse_quantity("4096", Dimension::size) == 4096);
  CHECK(parse_quantity("2.4GHz", Dimension::frequency) == 2'400'000'000);
  CHECK(parse_quantity("0.833ns", Dimension::duration) == 833);
  CHECK(parse_quantity("0", Dimension::duration) == 0);
  CHECK(parse_quantity("2.5e6", Dimension::count) == 2'500'000);
  CHECK(parse_quantity("18_446_744_073_709_551_615", Dimension::count) == UINT64_MAX);
}

TEST_CASE("A quantity that is ambiguous or out of reach is refused") {
  CHECK_THROWS_WITH(parse_quantity("4TB", Dimension::size), ContainsSubstring("write TiB"));
  CHECK_THROWS_WITH(parse_quantity("50", Dimension::duration), ContainsSubstring("such as 50ns"));
  CHECK_THROWS_WITH(parse_quantity("1.5", Dimension::count), ContainsSubstring("whole number"));
  CHECK_THROWS_WITH(parse_quantity("1e20", Dimension::count), ContainsSubstring("too large"));
  CHECK_THROWS_WITH(parse_quantity("16384PiB", Dimension::size), ContainsSubstring("too large"));
  CHECK(parse_quantity("0x2_4f", Dimension::size) == 0x24f);
  for (const char* text : {"", "-1", "1,000", "0x10", "nan", "1 2"}) {
    CHECK_THROWS_AS(parse_quantity(text, Dimension::count), InputError);
  }
}

TEST_CASE("A formatted quantity reads back the same") {
  CHECK(format_size(96 * mib) == "96MiB");
  CHECK(format_quantity(1'050'000'000, Dimension::frequency) == "1.05GHz");
  Random random(1, Stream::test);
  for (int i = 0; i < 2000; ++i) {
    const auto dimension = static_cast<Dimension>(i % 4);
    const std::uint64_t value = random.next() >> random.below(64) << random.below(40);
    CHECK(parse_quantity(format_quantity(value, dimension), dimension) == value);
  }
}

TEST_CASE("Parameters check their range and suggest the nearest key") {
  std::optional<std::uint64_t> arity;
  std::vector<std::uint64_t> order{1};
  Parameters parameters;
  parameters.declare("tree.arity", arity, Range::count(2, 1024).powers_of_two(), "");
  parameters.declare("tree.order", order, Range::count(1, 8), "");

  parameters.set("Tree.Arity", " 64 ");
  parameters.set("tree.order", "[3, 2,1]");
  CHECK(arity == 64);
  CHECK(order == std::vector<std::uint64_t>{3, 2, 1});
  parameters.set("tree.arity", "auto");
  CHECK_FALSE(arity);
  CHECK_THROWS_WITH(parameters.set("tree.arity", "12"),
                    "tree.arity: must be 2 to 1024, a power of two, not 12");
  CHECK_THROWS_WITH(parameters.set("tree.airty", "2"), ContainsSubstring("nearest is tree.arity"));
  CHECK_THROWS_WITH(parameters.set("order", "2"), ContainsSubstring("nearest is tree.order"));
}

TEST_CASE("Cycles of an awkward period do not drift") {
  CHECK(cycles_to_time(1, 2400 * megahertz) == 417);
  CHECK(cycles_to_time(2'400'000'000'000, 2400 * megahertz) == 1000 * second);
}

TEST_CASE("A calendar books the first gap that fits") {
  Random random(1, Stream::test);
  Calendar calendar;
  std::vector<bool> busy(100'000);
  for (Time now = 0; now < 50'000; now += 10) {
    const Time at = now + random.below(300);
    const auto length = static_cast<int>(1 + random.below(16));
    const auto gap = std::search_n(busy.begin() + static_cast<int>(at), busy.end(), length, false);
    std::fill_n(gap, length, true);
    REQUIRE(calendar.book(at, length) == static_cast<Time>(gap - busy.begin()));
  }
}

TEST_CASE("A sparse table keeps keys apart that share their low bits") {
  Random random(1, Stream::test);
  SparseTable table(1024);
  std::map<std::uint64_t, SparseTable::Value> expected;
  for (int i = 0; i < 5000; ++i) {
    const std::uint64_t key = random.below(8) << 4 * random.below(16) | random.below(8);
    REQUIRE(table.get(key) == expected[key]);
    table[key] = expected[key] = static_cast<SparseTable::Value>(random.next());
  }
}

TEST_CASE("A slot pool frees its earliest slot first") {
  SlotPool pool(2);
  pool.hold_until(50);
  CHECK(pool.available(10) == 10);
  pool.hold_until(30);
  CHECK(pool.available(10) == 30);
  pool.hold_until(70);
  CHECK(pool.available(10) == 50);
  CHECK(pool.drained() == 70);
}

TEST_CASE("A cache directory replaces the least recently used") {
  Random random(1, Stream::test);
  CacheDirectory directory(13, 4);
  std::map<std::uint64_t, std::list<std::uint64_t>> sets;
  for (int i = 0; i < 5000; ++i) {
    const std::uint64_t key = random.below(20) * 16;
    std::list<std::uint64_t>& set = sets[key % 3];
    const bool hit = set.remove(key) > 0;
    set.push_front(key);
    set.resize(std::min<std::size_t>(set.size(), 4));
    REQUIRE((directory.use(key) != CacheDirectory::no_slot) == hit);
    if (!hit) {
      directory.fill(directory.victim(key), key);
    }
  }
}

TEST_CASE("Percentiles are within their stated error") {
  Random random(1, Stream::test);
  Histogram histogram;
  CHECK(histogram.percentile(50) == 0);
  std::vector<std::uint64_t> values(1000);
  for (std::uint64_t& value : values) {
    histogram.add(value = random.next() >> (1 + random.below(63)));
  }
  std::ranges::sort(values);
  for (unsigned percent = 1; percent <= 100; ++percent) {
    const std::uint64_t exact = values[percent * 10 - 1];
    CHECK(histogram.percentile(percent) - exact <= exact / 256);
  }
}

}  // namespace
}  // namespace memgrove
