// Seeded random use of tiny caches.
#include "cache/rig.hpp"

namespace memgrove::test {
namespace {

// Uses a few lines in every way that an initiator may, and checks them against a plain array.
class RandomUser {
 public:
  static constexpr std::size_t bytes = 12 * line_bytes;

  RandomUser(Rig& rig, Driver& driver, Address base, std::uint64_t seed)
      : rig_(rig), driver_(driver), base_(base), random_(seed, Stream::test, base) {}

  void run(int steps) {
    for (int step = 0; step < steps; ++step) {
      const std::uint64_t choice = random_.below(100);
      const std::size_t length = 1 + random_.below(choice % 4 == 0 ? 150 : 8);
      const std::size_t offset = random_.below(bytes - length + 1);
      if (choice < 25) {
        read(offset, length);
      } else if (choice < 45) {
        write(offset, length, random_enables());
      } else if (choice < 55) {
        write(line_of(offset), line_bytes, {});
      } else if (choice < 70) {
        maintain(offset);
      } else if (choice < 80) {
        serve_own_hit(offset);
      } else if (choice < 92) {
        debug(offset, length);
      } else {
        driver_.pause(random_.below(80 * ns));
      }
      check_answers();
    }
    for (std::size_t offset = 0; offset < bytes; offset += line_bytes) {
      start(Access::maintain(Operation::clean, base_ + offset), {});
    }
    driver_.await_all();
    check_answers();
    CHECK(rig_.in_memory(base_, bytes) == plain_);
  }

  std::uint64_t line_accesses() const { return line_accesses_; }

 private:
  struct Pending {
    Driver::Handle access;
    Data expected;
  };

  Data plain(std::size_t offset, std::size_t length) const {
    const ConstBytes part = ConstBytes(plain_).subspan(offset, length);
    return {part.begin(), part.end()};
  }

  Data random_data(std::size_t length) {
    Data data(length);
    random_.fill(data);
    return data;
  }

  Data random_enables() {
    Data enables(random_.below(2) * random_.below(8));
    std::ranges::generate(enables, [&] { return random_.below(2) * 0xff; });
    return enables;
  }

  Driver::Handle start(const Access& access, Data expected) {
    if (!access.data.empty()) {
      line_accesses_ += divide_up(access.address % line_bytes + access.data.size(), line_bytes);
    }
    pending_.push_back({rig_.timing == bus::Timing::at
                            ? driver_.start(access)
                            : std::make_shared<Access>(driver_.perform(access)),
                        std::move(expected)});
    return pending_.back().access;
  }

  void check_answers() {
    std::erase_if(pending_, [](const Pending& pending) {
      if (pending.access->done) {
        CHECK((pending.access->ok() && pending.access->data == pending.expected));
      }
      return pending.access->done;
    });
  }

  void read(std::size_t offset, std::size_t length) {
    start(Access::read(base_ + offset, length), plain(offset, length));
  }

  void write(std::size_t offset, std::size_t length, const Data& enables) {
    const Data data = random_data(length);
    for (std::size_t i = 0; i < length; ++i) {
      if (enables.empty() || enables[i % enables.size()] != 0) {
        plain_[offset + i] = data[i];
      }
    }
    start(Access::write(base_ + offset, data, enables), data);
  }

  void maintain(std::size_t offset) {
    if (random_.below(10) == 0) {
      start(Access::maintain(random_.below(2) == 0 ? Operation::clean_all
                                                   : Operation::invalidate_all),
            {});
      return;
    }
    const Operation operation = random_.below(2) == 0 ? Operation::clean : Operation::flush;
    const Driver::Handle order = start(Access::maintain(operation, base_ + offset), {});
    if (random_.below(4) == 0) {
      driver_.await(order);
      const std::size_t first = line_of(offset);
      CHECK(rig_.in_memory(base_ + first, line_bytes) == plain(first, line_bytes));
    }
  }

  // Whether a request that touches these bytes has yet to reach a milestone.
  bool any_before(Time Access::* milestone, std::size_t offset, std::size_t length) const {
    return std::ranges::any_of(pending_, [&](const Pending& pending) {
      const Access& access = *pending.access;
      return access.*milestone == bus::never && access.address < base_ + offset + length &&
             base_ + offset < access.address + access.data.size();
    });
  }

  void serve_own_hit(std::size_t offset) {
    if (any_before(&Access::taken, offset, 1)) {
      return;
    }
    if (std::uint8_t* byte = lines_of(driver_).hit(base_ + offset, true)) {
      ++line_accesses_;
      CHECK(*byte == plain_[offset]);
      *byte = ++plain_[offset];
    }
  }

  void debug(std::size_t offset, std::size_t length) {
    if (any_before(&Access::answered, offset, length)) {
      return;
    }
    CHECK(driver_.debug_read(base_ + offset, length) == plain(offset, length));
    if (random_.below(2) == 0) {
      const Data data = random_data(length);
      driver_.debug_write(base_ + offset, data);
      std::ranges::copy(data, &plain_[offset]);
    }
  }

  Rig& rig_;
  Driver& driver_;
  Address base_;
  Random random_;
  Data plain_ = Data(bytes);
  std::vector<Pending> pending_;
  std::uint64_t line_accesses_ = 0;
};

CacheSettings random_settings(Random& random, std::uint64_t depth) {
  const std::uint64_t ways = 1 + random.below(3);
  return {.size = ways * (1 + random.below(3)) * line_bytes,
          .ways = ways,
          .latency = random.below(4),
          .write_buffer = 1 + random.below(depth),
          .mshrs = 1 + random.below(depth),
          .prefetcher = static_cast<Prefetching>(random.below(3)),
          .prefetch_degree = 1 + random.below(depth),
          .prefetch_slots = 1 + random.below(depth)};
}

// Two users, each with a first level of its own, share the second. They keep to different pages.
void agree_with_plain_arrays(bus::Timing timing, std::uint64_t seeds) {
  std::deque<Rig> rigs;
  std::deque<RandomUser> users;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    Random random(seed, Stream::test);
    const std::uint64_t depth = seed % 3 == 0 ? 1 : 6;
    Rig& rig = rigs.emplace_back(
        timing, std::vector{random_settings(random, depth), random_settings(random, depth)},
        MemoryScript{TargetStyle::mixed, 5 * ns, 0, seed % 4 * 20 * ns, true, seed});
    cache::Cache& other = rig.add_cache(random_settings(random, depth));
    rig.connect(other.downstream, rig.caches[1].upstream);
    rig.add_driver(other);
    for (const std::size_t i : {0, 1}) {
      Driver& driver = rig.drivers[i];
      driver.script = {timing, ResponseEnding::mixed, seed % 2 * 5 * ns, i == 0, seed};
      RandomUser& user =
          users.emplace_back(rig, driver, i * (Rig::memory_bytes - RandomUser::bytes), seed);
      driver.body = [&user] { user.run(500); };
    }
  }
  sc_core::sc_start();

  std::uint64_t useful_prefetches = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    INFO("seed " << seed);
    rigs[seed].check_clean_end();
    const cache::CacheStatistics counted = rigs[seed].statistics();
    CHECK(counted.accesses == users[2 * seed].line_accesses());
    CHECK(counted.useful_prefetches <= counted.prefetches);
    CHECK(counted.dirty_lines == 0);
    useful_prefetches += counted.useful_prefetches;
  }
  CHECK(useful_prefetches > 0);
}

TEST_CASE("two loosely timed levels agree with a plain array") {
  agree_with_plain_arrays(bus::Timing::lt, 24);
}

TEST_CASE("two approximately timed levels agree with a plain array") {
  agree_with_plain_arrays(bus::Timing::at, 48);
}

// Each step finds the caches idle. Orders are drawn from the first `operations` kinds.
void take_equal_times(const std::vector<CacheSettings>& levels, std::uint64_t operations) {
  std::array<std::vector<Time>, 2> times;
  const std::deque<Rig> rigs = in_both_styles(levels, [&](Rig& rig, Driver& driver) {
    Random random(1, Stream::test);
    std::vector<Time>& taken = times.at(static_cast<std::size_t>(rig.timing));
    for (int step = 0; step < 2000; ++step) {
      const Address address = random.below(12) * line_bytes;
      const std::uint64_t choice = random.below(20);
      if (choice < 4) {
        taken.push_back(rig.complete(static_cast<Operation>(choice % operations), address));
      } else if (choice < 12) {
        taken.push_back(driver.write(address, Data(choice < 8 ? line_bytes : 8)).latency());
      } else {
        taken.push_back(driver.read(address, 8).latency());
      }
      driver.pause(microsecond);
    }
  });
  CHECK(times[0] == times[1]);
  for (std::size_t level = 0; level < levels.size(); ++level) {
    CHECK(rigs[0].caches[level].statistics() == rigs[1].caches[level].statistics());
  }
}

TEST_CASE("lone accesses and orders take the same time in both styles, through one level") {
  take_equal_times({{.size = 6 * line_bytes, .ways = 3, .write_buffer = 2}}, 4);
}

TEST_CASE("lone accesses and orders take the same time in both styles, through two levels") {
  take_equal_times({{.size = 4 * line_bytes, .ways = 2},
                    {.size = 5 * line_bytes, .ways = 1, .latency = 10, .write_buffer = 1}},
                   2);
}

}  // namespace
}  // namespace memgrove::test
