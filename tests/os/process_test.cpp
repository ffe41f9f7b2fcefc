#include <csignal>
#include <set>
#include <utility>

#include "base/errors.hpp"
#include "base/random.hpp"
#include "os/bench.hpp"

namespace memgrove::os::test {
namespace {

constexpr Address buffer = Bench::buffer;

// Why the program is refused, or nothing if it is not.
std::string refusal(const fs::path& path) {
  try {
    const auto host = make_host({});
    FakeMachine machine;
    Process({path}, {}, gib, 1, *host).load(machine);
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST_CASE("segments are loaded with their contents and rights") {
  Bench bench;
  CHECK(bench.start.pc == 0x100b0);
  CHECK(bench.peek(0x100b0, 8) == "CODECODE");
  CHECK(bench.peek(0x20ff8, 6) == "DATA..");
  CHECK(bench.process.pages_touched() == 3);
  CHECK(bench.word(0x22000) == 0);
  CHECK(bench.process.pages_touched() == 4);
  CHECK(bench.translate(0x10000, Access::execute) == 0);
  CHECK_FALSE(bench.translate(0x10000, Access::write));
  CHECK_FALSE(bench.translate(0x20ff8, Access::execute));
  for (const Address wild :
       {Address{0}, Address{0x23000}, user_space_end, ~Address{0}, user_space_end - 8 * mib - 1}) {
    CHECK_FALSE(bench.translate(wild));
  }
  CHECK(bench.translate(user_space_end - 8 * mib, Access::write));
}

TEST_CASE("a page that two segments share has the contents and rights of both") {
  SmallElf elf;
  elf.data.p_vaddr = 0x10800;
  Bench bench({.executable = elf.bytes()});
  CHECK(bench.peek(0x100b0, 4) + bench.peek(0x10800, 4) == "CODEDATA");
  CHECK(bench.translate(0x10000, Access::execute));
  CHECK(bench.translate(0x10800, Access::write));
  CHECK_FALSE(bench.translate(0x11000, Access::execute));
}

TEST_CASE("the stack holds the arguments, a fixed environment and the auxiliary vector") {
  Bench bench({.arguments = {"two words", ""}});
  Address at = bench.start.stack_pointer;
  CHECK(at % 16 == 0);
  CHECK(bench.word(at) == 3);
  for (const std::vector<std::string>& list :
       {std::vector<std::string>{"small", "two words", ""}, {"LANG=C", "TZ=:"}}) {
    for (const std::string& expected : list) {
      CHECK(bench.text(bench.word(at += 8)) == expected);
    }
    CHECK(bench.word(at += 8) == 0);
  }
  std::map<std::uint64_t, std::uint64_t> auxiliary;
  for (at += 8; bench.word(at) != AT_NULL; at += 16) {
    auxiliary[bench.word(at)] = bench.word(at + 8);
  }
  CHECK(auxiliary[AT_PHDR] == 0x10040);
  CHECK(auxiliary[AT_PHNUM] == 2);
  CHECK(auxiliary[AT_PAGESZ] == 4096);
  CHECK(auxiliary[AT_HWCAP] == 0x112d);
  CHECK(bench.word(auxiliary[AT_RANDOM]) != 0);
  CHECK(bench.peek(buffer, bench.call(sys::readlinkat, here, "/proc/self/exe", buffer, 99)) ==
        "/small");
  CHECK_THROWS_WITH(Bench({.arguments = {std::string(8 * mib, 'x')}}),
                    ContainsSubstring("os.stack is 8MiB"));
}

TEST_CASE("a program one byte too large is refused with both sizes") {
  constexpr std::uint64_t image = (1 + 3 + 1) * page_bytes;
  CHECK_THROWS_WITH(Bench({.memory_bytes = image - 1}),
                    ContainsSubstring("needs 20480 bytes") && ContainsSubstring("is 20479 bytes"));
  Bench bench({.memory_bytes = image});
  CHECK(bench.translate(0x21000));
  CHECK(bench.translate(0x22000));
  CHECK_THROWS_WITH(bench.translate(buffer),
                    ContainsSubstring("needs at least 24KiB, and protected memory is 20KiB"));
}

TEST_CASE("a file that cannot run is refused with the reason and the remedy") {
  const TemporaryDirectory directory;
  const auto edited = [&](auto edit) {
    SmallElf elf;
    edit(elf);
    return refusal(write_file(directory / "edited", elf.bytes()));
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {refusal(directory / "absent"), "absent does not exist"},
      {refusal(directory / ""), "is a directory"},
      {refusal(write_file(directory / "empty", "")), "not an ELF"},
      {refusal(write_file(directory / "source", "int main() {}")), "not an ELF"},
      {edited([](SmallElf& elf) { elf.header.e_machine = EM_X86_64; }), "another machine"},
      {edited([](SmallElf& elf) { elf.header.e_ident[EI_CLASS] = ELFCLASS32; }), "32-bit"},
      {edited([](SmallElf& elf) { elf.header.e_type = ET_REL; }), "object file"},
      {edited([](SmallElf& elf) { elf.header.e_type = ET_DYN; }), "shared library"},
      {edited([](SmallElf& elf) { elf.data.p_type = PT_INTERP; }), "dynamically linked"},
      {edited([](SmallElf& elf) { elf.header.e_phoff = 65; }), "misaligned"},
      {edited([](SmallElf& elf) { elf.header.e_entry = 0; }), "entry point"},
      {edited([](SmallElf& elf) { elf.data.p_vaddr = 0x10008; }), "overlap"},
      {edited([](SmallElf& elf) { elf.data.p_memsz = ~0ULL; }), "outside user space"}};
  for (const auto& [message, reason] : cases) {
    CHECK_THAT(message, ContainsSubstring(reason) && ContainsSubstring("gcc -static"));
  }
}

TEST_CASE("a real executable loads, and is refused wherever it is cut") {
  const TemporaryDirectory directory;
  const std::string whole = read_file(REAL_PROGRAM);
  CHECK(refusal(REAL_PROGRAM).empty());
  for (const std::size_t length : {std::size_t{4}, std::size_t{20}, std::size_t{64},
                                   std::size_t{100}, whole.size() / 2, whole.size() - 1}) {
    CHECK_THAT(refusal(write_file(directory / "cut", whole.substr(0, length))),
               ContainsSubstring("truncated"));
  }
}

TEST_CASE("a damaged executable either loads or is refused") {
  const TemporaryDirectory directory;
  Random random(1, Stream::test);
  int refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string bytes = SmallElf{}.bytes();
    for (int i = 0; i < 2; ++i) {
      bytes[random.below(bytes.size())] = static_cast<char>(random.next());
    }
    refused += refusal(write_file(directory / "damaged", bytes)).empty() ? 0 : 1;
  }
  CHECK(refused > 100);
  CHECK(refused < 900);
}

std::vector<Address> frames_in_touch_order(const Setup& setup, std::uint64_t count) {
  Bench bench(setup);
  const Address start = bench.map(64 * tib);
  std::vector<Address> frames(count);
  for (std::uint64_t i = 0; i < count; ++i) {
    frames[i] = bench.translate(start + (count - i) * gib).value();
  }
  CHECK(bench.machine.bytes_written < page_bytes);
  return frames;
}

TEST_CASE("pages are placed at first touch, in order or by the seed") {
  CHECK(frames_in_touch_order({}, 3) == std::vector<Address>{0x3000, 0x4000, 0x5000});

  const ProcessSettings random{.placement = Placement::random};
  const auto scattered = frames_in_touch_order({pib, 1, random}, 100);
  CHECK(scattered == frames_in_touch_order({pib, 1, random}, 100));
  CHECK(scattered != frames_in_touch_order({pib, 2, random}, 100));
  CHECK(std::ranges::max(scattered) > pib / 2);

  const auto full = frames_in_touch_order({1003 * page_bytes, 1, random}, 1000);
  CHECK(std::set(full.begin(), full.end()).size() == 1000);
  CHECK(std::ranges::max(full) < 1003 * page_bytes);
}

TEST_CASE("the heap grows, shrinks, and stops at a mapping") {
  Bench bench;
  constexpr std::int64_t heap = 0x23000;
  CHECK(bench.call(sys::brk, 0) == heap);
  CHECK(bench.call(sys::brk, heap + 5000) == heap + 5000);
  bench.poke(heap + 4096, "stale");
  const auto frame = bench.translate(heap + 4096);
  CHECK(bench.call(sys::brk, heap + 1) == heap + 1);
  CHECK_FALSE(bench.translate(heap + 4096));
  CHECK(bench.call(sys::brk, heap + 5000) == heap + 5000);
  CHECK(bench.translate(heap + 4096) == frame);
  CHECK(bench.word(heap + 4096) == 0);
  CHECK(bench.call(sys::mmap, 0x30000, 1, 3, private_anonymous, -1, 0) == 0x30000);
  CHECK(bench.call(sys::brk, 0x30001) == heap + 5000);
  CHECK(bench.call(sys::brk, -1) == heap + 5000);
}

// The address space as one entry for each mapped page.
class PageModel {
 public:
  void step() {
    const Address start = base + random_.below(window_pages) * page_bytes;
    const std::uint64_t size = (1 + random_.below(6)) * page_bytes;
    const int rights = std::array{0, 1, 3, 3, 3}[random_.below(5)];
    const bool mapped =
        std::distance(pages_.lower_bound(start), pages_.lower_bound(start + size)) ==
        static_cast<std::int64_t>(size / page_bytes);
    const int forgotten = bench_.machine.forgotten;
    switch (random_.below(5)) {
      case 0:
        REQUIRE(bench_.call(sys::mmap, start, size, rights, private_anonymous | 0x10, -1, 0) > 0);
        for_pages(start, size, [&](Address page) { pages_[page] = {rights, 0}; });
        break;
      case 1:
        REQUIRE(bench_.call(sys::munmap, start, size - 1) == 0);
        for_pages(start, size, [&](Address page) { pages_.erase(page); });
        break;
      case 2:
        REQUIRE(bench_.call(sys::mprotect, start, size, rights) == (mapped ? 0 : -ENOMEM));
        for_pages(start, mapped ? size : 0, [&](Address page) { pages_[page].rights = rights; });
        break;
      case 3:
        REQUIRE(bench_.call(sys::madvise, start, size, 4) == (mapped ? 0 : -ENOMEM));
        for_pages(start, mapped ? size : 0, [&](Address page) { pages_[page].value = 0; });
        break;
      default:
        resize_one_page(start, size);
        return compare();
    }
    REQUIRE((!mapped || bench_.machine.forgotten > forgotten));
    compare();
  }

  std::uint64_t pages_touched() const { return bench_.process.pages_touched(); }

 private:
  struct Page {
    int rights;
    std::uint64_t value;
  };
  static constexpr Address base = gib;
  static constexpr std::uint64_t window_pages = 24;

  static void for_pages(Address start, std::uint64_t size, const auto& visit) {
    for (Address page = start; page < start + size; page += page_bytes) {
      visit(page);
    }
  }

  // Either in place or at a fixed address.
  void resize_one_page(Address from, std::uint64_t size) {
    const Address to = random_.below(2) == 0 ? from : from ^ (16 * page_bytes);
    const std::int64_t result = bench_.call(sys::mremap, from, 1, size, to == from ? 0 : 3, to);
    if (!pages_.contains(from)) {
      REQUIRE(result == -EFAULT);
    } else if (to == from && pages_.upper_bound(from) != pages_.lower_bound(from + size)) {
      REQUIRE(result == -ENOMEM);
    } else {
      REQUIRE(std::cmp_equal(result, to));
      const Page moved = pages_.extract(from).mapped();
      for_pages(to, size, [&](Address page) { pages_[page] = {moved.rights, 0}; });
      pages_[to] = moved;
    }
  }

  void compare() {
    for_pages(base, 40 * page_bytes, [&](Address page) {
      const int rights = pages_.contains(page) ? pages_[page].rights : 0;
      REQUIRE(bench_.translate(page, Access::read).has_value() == (rights != 0));
      REQUIRE(bench_.translate(page, Access::write).has_value() == (rights == 3));
      if (rights != 0) {
        REQUIRE(bench_.word(page + 8) == pages_[page].value);
      }
      if (rights == 3) {
        bench_.poke(page + 8, words({pages_[page].value = random_.next()}));
      }
    });
  }

  Random random_{2, Stream::test};
  Bench bench_{{.settings = {.placement = Placement::random}}};
  std::map<Address, Page> pages_;
};

TEST_CASE("random changes to the address space agree with a table of pages") {
  PageModel model;
  for (int step = 0; step < 2000; ++step) {
    model.step();
  }
  CHECK(model.pages_touched() <= 3 + 40);
}

TEST_CASE("a mapping that cannot grow moves without being copied, and its place is reused") {
  Bench bench;
  const Address above = bench.map(page_bytes);
  const Address old = bench.map(mib);
  CHECK(old == above - mib);
  const auto frame = bench.translate(old + 5000);
  const Address moved = bench.call(sys::mremap, old, mib, 2 * mib, 1);
  CHECK(moved == old - 2 * mib);
  CHECK(bench.translate(moved + 5000) == frame);
  CHECK_FALSE(bench.translate(old));
  CHECK(bench.map(mib) == old);
}

TEST_CASE("impossible mappings fail with Linux's errors") {
  Bench bench;
  CHECK(bench.call(sys::mmap, 0, 0, 3, private_anonymous, -1, 0) == -EINVAL);
  CHECK(bench.call(sys::mmap, 0, -1, 3, private_anonymous, -1, 0) == -ENOMEM);
  CHECK(bench.call(sys::mmap, 0, user_space_end, 3, private_anonymous, -1, 0) == -ENOMEM);
  CHECK(bench.call(sys::mmap, 0, 1, 3, private_anonymous | 0x10, -1, 0) == -EPERM);
  CHECK(bench.call(sys::mmap, 0x10000, 1, 3, private_anonymous | 0x100000, -1, 0) == -EEXIST);
  CHECK(bench.call(sys::mmap, 0, 1, 3, 2, 9, 0) == -EBADF);
  CHECK(bench.call(sys::munmap, 0x10001, 1) == -EINVAL);
  CHECK(bench.call(sys::munmap, -4096, 8192) == -EINVAL);
}

TEST_CASE("the core is told when code may have changed") {
  Bench bench;
  bench.machine.synchronised = 0;
  const Address page = bench.map(page_bytes);
  CHECK(bench.machine.synchronised == 0);
  bench.call(sys::mprotect, page, page_bytes, 5);
  CHECK(bench.machine.synchronised == 1);
  bench.call(sys::riscv_flush_icache);
  CHECK(bench.machine.synchronised == 2);
  bench.call(sys::munmap, page, page_bytes);
  CHECK(bench.machine.synchronised == 3);
}

TEST_CASE("clocks read simulated time, and processor time leaves out sleep") {
  Bench bench;
  bench.machine.time = 2 * second + 5 * microsecond + 999;
  CHECK(bench.call(sys::nanosleep, words({1, 7})) == 0);
  bench.call(sys::clock_gettime, 1, buffer);
  CHECK(bench.peek(buffer, 16) == words({3, 5007}));
  bench.call(sys::clock_gettime, 2, buffer);
  CHECK(bench.peek(buffer, 16) == words({2, 5000}));
  bench.call(sys::getrusage, 0, buffer);
  CHECK(bench.peek(buffer, 16) == words({2, 5}));
  CHECK(bench.call(sys::times, buffer) == 300);
  CHECK(bench.word(buffer) == 200);
  CHECK(bench.call(sys::nanosleep, words({0, 1'000'000'000})) == -EINVAL);
  CHECK_THROWS_AS(bench.call(sys::nanosleep, words({1ULL << 62, 0})), GuestFault);
}

TEST_CASE("a futex wait returns, times out or is a deadlock") {
  Bench bench;
  CHECK(bench.call(sys::futex, buffer, 129, 1) == 0);
  CHECK(bench.call(sys::futex, buffer, 128, 1) == -EAGAIN);
  CHECK(bench.call(sys::futex, buffer, 128, 0, words({4, 0})) == -ETIMEDOUT);
  CHECK(bench.machine.time == 4 * second);
  CHECK_THROWS_WITH(bench.call(sys::futex, buffer, 128, 0), ContainsSubstring("deadlock"));
}

TEST_CASE("random bytes follow the seed") {
  const auto draw = [](std::uint64_t seed) {
    Bench bench({.seed = seed});
    CHECK(bench.call(sys::getrandom, buffer, 9) == 9);
    const std::string first = bench.peek(buffer, 9);
    return first + bench.read(bench.call(sys::openat, here, "/dev/urandom", 0), 9);
  };
  CHECK(draw(1) == draw(1));
  CHECK(draw(1).substr(0, 9) != draw(2).substr(0, 9));
  CHECK(draw(1).substr(9) != draw(2).substr(9));
}

TEST_CASE("a signal ends the program unless it is ignored or blocked") {
  Bench bench;
  const auto raise = [&](int signal) {
    return bench.call(sys::tgkill, bench.call(sys::getpid), bench.call(sys::getpid), signal);
  };
  CHECK(bench.call(sys::rt_sigaction, SIGPIPE, words({1, 0, 0}), 0) == 0);
  CHECK(raise(SIGPIPE) == 0);
  const std::string abort_only = words({1 << (SIGABRT - 1)});
  CHECK(bench.call(sys::rt_sigprocmask, 0, abort_only, 0) == 0);
  CHECK(raise(SIGABRT) == 0);
  CHECK_THROWS_WITH(bench.call(sys::rt_sigprocmask, 1, abort_only, 0),
                    "the program was killed by signal 6 (SIGABRT)");
}

TEST_CASE("an unknown system call is named once, and exit keeps one byte") {
  Bench bench;
  for (const std::uint64_t number : {sys::clone, sys::clone, std::uint64_t{9999}}) {
    CHECK(bench.call(number) == -ENOSYS);
  }
  REQUIRE(bench.warnings.size() == 2);
  CHECK_THAT(bench.warnings[0], ContainsSubstring("220 (clone)"));
  CHECK_FALSE(bench.process.exit_code());
  bench.call(sys::exit_group, 256 + 3);
  CHECK(bench.process.exit_code() == 3);
}

TEST_CASE("a bad pointer is EFAULT, and a huge length moves only what is mapped") {
  Bench bench;
  CHECK(bench.call(sys::write, 1, 0, 1) == -EFAULT);
  CHECK(bench.call(sys::uname, 0x10000) == -EFAULT);
  CHECK(bench.call(sys::uname, user_space_end - 8) == -EFAULT);
  CHECK(bench.call(sys::writev, 1, -8, 1) == -EFAULT);
  CHECK(bench.call(sys::writev, 1, buffer, -1) == -EINVAL);
  CHECK(bench.call(sys::openat, here, 8, 0) == -EFAULT);
  CHECK(bench.call(sys::openat, here, std::string(4096, 'x'), 0) == -ENAMETOOLONG);
  CHECK(bench.call(sys::getrandom, 0x22000, -1) == 4096);
  CHECK(bench.call(sys::read, bench.call(sys::openat, here, "/dev/zero", 0), 0x22000, -1) == 4096);
}

TEST_CASE("system calls with arbitrary arguments return or end the guest") {
  const TemporaryDirectory directory;
  const Descriptor file(open((directory / "streams").c_str(), O_RDWR | O_CREAT, 0600));
  Random random(3, Stream::test);
  const std::vector<std::uint64_t> values{
      0, 1, 2, 3, 0x22, 100, 4096, 0x20000, 0x22ff9, buffer, user_space_end, 1ULL << 63, ~0ULL};
  const auto any = [&] { return values[random.below(values.size())]; };
  int succeeded = 0;
  for (int trial = 0; trial < 40; ++trial) {
    Bench bench({.memory_bytes = 256 * kib}, make_host({}, {file.get(), file.get(), file.get()}));
    for (int step = 0; step < 2000; ++step) {
      try {
        const auto result = bench.process.system_call(
            random.below(300), {any(), any(), any(), any(), any(), any()}, bench.machine);
        succeeded += result < user_space_end ? 1 : 0;
      } catch (const GuestFault&) {
        break;
      }
    }
  }
  CHECK(succeeded > 500);
}

}  // namespace
}  // namespace memgrove::os::test
