#include <dirent.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "base/errors.hpp"
#include "os/bench.hpp"

namespace memgrove::os::test {
namespace {

constexpr Address buffer = Bench::buffer;
constexpr Address size_in_stat = 48;

// A directory to grant, one beside it, and files for the standard streams.
struct World {
  World() {
    write_file(granted / "file", "inside");
    write_file(outside / "file", "outside");
  }

  std::unique_ptr<Host> host() const {
    return make_host({granted}, {input.get(), output.get(), output.get()});
  }

  TemporaryDirectory root;
  fs::path granted = root / "granted";
  fs::path outside = root / "granted-not";
  fs::path journal = root / "journal";
  Descriptor input{open(write_file(root / "input", "typed").c_str(), O_RDONLY)};
  Descriptor output{open(write_file(root / "output", "").c_str(), O_WRONLY)};
};

TEST_CASE_METHOD(World, "files are created, written, sought, cut, renamed and removed") {
  Bench bench(host());
  CHECK(bench.call(sys::mkdirat, here, granted / "new/", 0755) == 0);
  const auto folder = bench.call(sys::openat, here, granted / "new", 0200000);
  const auto file = bench.call(sys::openat, folder, "a", create_read_write, 0644);
  REQUIRE(file == 4);
  CHECK(bench.call(sys::write, file, "0123456789", 10) == 10);
  CHECK(bench.call(sys::pwrite64, file, "xy", 2, 1) == 2);
  CHECK(bench.call(sys::ftruncate, file, 8) == 0);
  CHECK(bench.call(sys::fsync, file) == 0);
  CHECK(bench.call(sys::lseek, file, -3, 2) == 5);
  const auto copy = bench.call(sys::dup, file);
  CHECK(bench.call(sys::close, file) == 0);
  CHECK(bench.call(sys::close, file) == -EBADF);
  CHECK(bench.read(copy, 2) == "56");
  CHECK(bench.call(sys::pread64, copy, buffer, 99, 6) == 2);
  CHECK(bench.call(sys::fcntl, copy, 4, 02000) == 0);
  CHECK(bench.call(sys::fcntl, copy, 3) == 02002);
  bench.poke(buffer, "abc");
  CHECK(bench.call(sys::writev, copy, words({buffer + 2, 1, buffer, 2}), 2) == 3);
  CHECK(bench.call(sys::renameat2, folder, "a", folder, "../b", 0) == 0);
  CHECK(read_file(granted / "b") == "0xy34567cab");
  CHECK(bench.call(sys::newfstatat, folder, "../b", buffer, 0) == 0);
  CHECK(bench.word(buffer + size_in_stat) == 11);
  CHECK(bench.call(sys::truncate, granted / "b", 2) == 0);
  CHECK(read_file(granted / "b") == "0x");
  CHECK(bench.call(sys::faccessat, folder, "a", 0) == -ENOENT);
  CHECK(bench.call(sys::openat, folder, "../b/", 0) == -ENOTDIR);
  CHECK(bench.call(sys::openat, folder, "absent/../../b", 0) == -ENOENT);
  CHECK(bench.call(sys::write, folder, "x", 1) == -EBADF);
  CHECK(bench.call(sys::unlinkat, here, granted / "new", 0x200) == 0);
  CHECK_FALSE(fs::exists(granted / "new"));
  CHECK(bench.warnings.empty());
}

TEST_CASE_METHOD(World, "a directory is listed by name, in as many calls as it takes") {
  for (const char* name : {"zebra", "Yak/x", "ant"}) {
    write_file(granted / name, "");
  }
  Bench bench(host());
  const auto folder = bench.call(sys::openat, here, granted, 0);
  CHECK(bench.call(sys::getdents64, folder, buffer, 10) == -EINVAL);
  std::string names;
  while (bench.call(sys::getdents64, folder, buffer, 40) > 0) {
    names += bench.text(buffer + 19) + (bench.peek(buffer + 18, 1)[0] == DT_DIR ? "/ " : " ");
  }
  CHECK(names == "./ ../ Yak/ ant file zebra ");
}

TEST_CASE_METHOD(World, "the status of a file is the same wherever and whenever it was made") {
  const auto status = [](const fs::path& folder) {
    Bench bench(make_host({folder}));
    CHECK(bench.call(sys::newfstatat, here, folder / "file", buffer, 0) == 0);
    return bench.peek(buffer, 128);
  };
  write_file(outside / "file", "INSIDE");
  fs::permissions(outside / "file", fs::perms::owner_all);
  fs::last_write_time(outside / "file", {});
  CHECK(status(granted) == status(outside));
}

TEST_CASE_METHOD(World, "a private mapping reads its file at first touch, even once closed") {
  write_file(granted / "file", std::string(2 * page_bytes, 'a') + "tail");
  Bench bench(host());
  const auto file = bench.call(sys::openat, here, granted / "file", 2);
  const Address mapped = bench.call(sys::mmap, 0, 2 * page_bytes, 3, 2, file, page_bytes);
  const Address shared = bench.call(sys::mmap, 0, 1, 1, 1, file, 0);
  CHECK(bench.call(sys::mprotect, shared, 1, 3) == -EACCES);
  CHECK(bench.call(sys::mmap, 0, 1, 3, 1, file, 0) == -ENODEV);
  CHECK(bench.warnings.size() == 1);
  bench.call(sys::close, file);
  bench.poke(mapped, "b");
  const Address moved = bench.call(sys::mremap, mapped, 2 * page_bytes, 3 * page_bytes, 3, gib);
  CHECK(bench.text(moved) == "b" + std::string(page_bytes - 1, 'a') + "tail");
  CHECK_FALSE(read_file(granted / "file").contains('b'));
}

TEST_CASE_METHOD(World, "descriptors run out at the stated limit, and the host's are given back") {
  Bench bench(host());
  for (int round = 0; round < 3; ++round) {
    for (int descriptor = 3; descriptor < 512; ++descriptor) {
      REQUIRE(bench.call(sys::openat, here, granted / "file", 0) == descriptor);
    }
    CHECK(bench.call(sys::openat, here, granted / "file", 0) == -EMFILE);
    for (int descriptor = 3; descriptor < 512; ++descriptor) {
      bench.call(sys::close, descriptor);
    }
  }
  CHECK(std::distance(fs::directory_iterator("/proc/self/fd"), {}) < 100);
}

TEST_CASE_METHOD(World, "nothing is visible without a grant, and a refusal is told once") {
  Bench bench;
  for (int attempt = 0; attempt < 2; ++attempt) {
    CHECK(bench.call(sys::openat, here, granted / "file", 0) == -EACCES);
  }
  REQUIRE(bench.warnings.size() == 1);
  CHECK_THAT(bench.warnings[0], ContainsSubstring(granted / "file") && ContainsSubstring("--dir"));
  CHECK(bench.call(sys::getcwd, buffer, 100) == 2);
  CHECK_THROWS_AS(make_host({root / "absent"}), InputError);
  CHECK_THROWS_WITH(make_host({granted / "file"}), ContainsSubstring("Not a directory"));
}

TEST_CASE_METHOD(World, "no path leads out of a granted directory") {
  fs::create_directory_symlink(outside, granted / "absolute");
  fs::create_directory_symlink("../granted-not", granted / "relative");
  fs::create_directory_symlink("..", granted / "up");
  Bench bench(host());
  for (const fs::path& folder : {outside, granted / "../granted-not", granted / "absolute",
                                 granted / "relative", granted / "up/granted-not"}) {
    for (const fs::path& path :
         {folder / "file", folder / "absent", folder / "file/x", folder / ""}) {
      CAPTURE(path);
      CHECK(bench.call(sys::openat, here, path, create_read_write | 01000, 0644) == -EACCES);
      CHECK(bench.call(sys::newfstatat, here, path, buffer, 0) == -EACCES);
      CHECK(bench.call(sys::faccessat, here, path, 0) == -EACCES);
      CHECK(bench.call(sys::readlinkat, here, path, buffer, 99) == -EACCES);
      CHECK(bench.call(sys::mkdirat, here, path, 0755) == -EACCES);
      CHECK(bench.call(sys::unlinkat, here, path, 0) == -EACCES);
      CHECK(bench.call(sys::truncate, path, 0) == -EACCES);
      CHECK(bench.call(sys::chdir, path) == -EACCES);
      CHECK(bench.call(sys::renameat2, here, path, here, granted / "taken", 0) == -EACCES);
      CHECK(bench.call(sys::renameat2, here, granted / "file", here, path, 0) == -EACCES);
    }
  }
  fs::create_symlink(outside / "absent", granted / "dangling");
  CHECK(bench.call(sys::openat, here, granted / "dangling", create_read_write, 0644) == -EACCES);
  CHECK(bench.call(sys::openat, bench.call(sys::openat, here, granted, 0), "..", 0) == -EACCES);
  CHECK(bench.call(sys::renameat2, here, granted, here, granted / "moved", 0) == -EBUSY);
  CHECK(read_file(outside / "file") == "outside");
  CHECK(std::distance(fs::directory_iterator(outside), {}) == 1);
}

TEST_CASE_METHOD(World, "relative paths and links that stay inside work as on the host") {
  fs::create_symlink(granted / "file", granted / "link");
  fs::create_symlink("loop", granted / "loop");
  fs::create_directory_symlink("granted", root / "alias");
  REQUIRE(mkfifo((granted / "pipe").c_str(), 0600) == 0);
  const fs::path before = fs::current_path();
  fs::current_path(outside);
  Bench bench(make_host({"../alias"}));
  fs::current_path(before);

  for (const char* path : {"../alias/link", "../granted/../granted/./file"}) {
    CHECK(bench.read(bench.call(sys::openat, here, path, 0), 99) == "inside");
  }
  CHECK(bench.call(sys::openat, here, "file", 0) == -EACCES);
  CHECK(bench.call(sys::mkdirat, here, "..", 0755) == -EEXIST);
  CHECK(bench.call(sys::chdir, "../alias") == 0);
  bench.call(sys::getcwd, buffer, 4096);
  CHECK(bench.text(buffer) == granted);
  CHECK(bench.call(sys::openat, here, "loop", 0) == -ELOOP);
  CHECK(bench.call(sys::openat, here, "link", 0400000) == -ELOOP);
  CHECK(bench.call(sys::openat, here, "pipe", 0) == -ENXIO);
  CHECK(bench.call(sys::unlinkat, here, "link", 0) == 0);
  CHECK(fs::exists(granted / "file"));
}

TEST_CASE_METHOD(World, "the standard streams look like pipes, and a read waits to be filled") {
  // Each read of this socket gives one message, as if a pipe's writer were slow.
  std::array<int, 2> ends{};
  REQUIRE(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()) == 0);
  input = Descriptor(ends[0]);
  for (const char* piece : {"ab", "cd", "ef"}) {
    REQUIRE(write(ends[1], piece, 2) == 2);
  }
  close(ends[1]);
  Bench bench(host());
  CHECK(bench.read(0, 4) == "abcd");
  CHECK(bench.read(0, 4) == "ef");
  CHECK(bench.read(0, 4).empty());
  CHECK(bench.call(sys::fstat, 1, buffer) == 0);
  CHECK(S_ISFIFO(bench.word(buffer + 16)));
  CHECK(bench.call(sys::lseek, 1, 0, 1) == -ESPIPE);
  CHECK(bench.call(sys::ioctl, 1, 0x5401, buffer) == -ENOTTY);
}

TEST_CASE_METHOD(World, "the digest is the CRC-64/XZ of standard output alone") {
  Bench bench(host());
  bench.call(sys::write, 1, "1234", 4);
  bench.call(sys::write, 2, "-", 1);
  CHECK(bench.call(sys::dup3, 1, 7, 0) == 7);
  bench.call(sys::write, 7, "56789", 5);
  CHECK(bench.host->output_digest() == 0x995dc9bbdf1939fa);
  CHECK(read_file(root / "output") == "1234-56789");
}

struct Session {
  std::string seen;
  std::uint64_t digest;
};

// `report` stands for output that depends on time.
Session run_session(const World& world, std::unique_ptr<Host> host,
                    const std::vector<std::string>& report) {
  Bench bench(std::move(host));
  std::string seen = bench.read(0, 99);
  const auto file = bench.call(sys::openat, here, world.granted / "file", 02002);
  seen += bench.read(file, 99);
  for (const std::string& line : report) {
    for (const std::int64_t descriptor : {std::int64_t{1}, file}) {
      CHECK(bench.call(sys::write, descriptor, line, line.size()) == std::ssize(line));
    }
  }
  const auto folder = bench.call(sys::openat, here, world.granted, 0);
  seen += bench.peek(buffer, bench.call(sys::getdents64, folder, buffer, 999));
  CHECK(bench.call(sys::openat, here, world.outside, 0) == -EACCES);
  seen += bench.warnings.at(0);
  CHECK(bench.call(sys::renameat2, folder, "file", folder, "done", 0) == 0);
  bench.call(sys::exit_group, 0);
  return {seen, bench.host->output_digest()};
}

TEST_CASE_METHOD(World, "a replay sees what the first run saw and touches nothing") {
  const Session first = run_session(*this, make_recording_host(host(), journal), {"1 s"});
  CHECK(first.seen.starts_with("typedinside"));
  write_file(granted / "file", "later");

  CHECK(run_session(*this, make_replaying_host(journal), {"1", " s"}).digest == first.digest);
  for (const std::vector<std::string>& report :
       {std::vector<std::string>{}, {"2 s"}, {"10 s", "slow"}}) {
    const Session again = run_session(*this, make_replaying_host(journal), report);
    CHECK(again.seen == first.seen);
    CHECK(again.digest != first.digest);
  }
  CHECK(read_file(granted / "file") == "later");
  CHECK(read_file(granted / "done") == "inside1 s");
  CHECK(read_file(root / "output") == "1 s");
}

TEST_CASE_METHOD(World, "a write that failed fails again on replay") {
  const auto write_thrice = [](std::unique_ptr<Host> host) {
    Bench bench(std::move(host));
    return std::vector{bench.call(sys::write, 1, "a", 1), bench.call(sys::write, 2, "b", 1),
                       bench.call(sys::write, 1, "c", 1)};
  };
  const std::vector<std::int64_t> expected{1, -EBADF, 1};
  CHECK(write_thrice(make_recording_host(make_host({}, {input.get(), output.get(), input.get()}),
                                         journal)) == expected);
  CHECK(write_thrice(make_replaying_host(journal)) == expected);
}

TEST_CASE_METHOD(World, "any other difference stops a replay and is explained") {
  Bench first(make_recording_host(host(), journal));
  first.read(0, 3);
  const auto replay = [&] { return std::make_unique<Bench>(make_replaying_host(journal)); };

  CHECK_THROWS_WITH(replay()->read(0, 4),
                    ContainsSubstring("asks to read standard input, amount 4, where in the first "
                                      "run it asked to read standard input, amount 3"));
  CHECK_THROWS_WITH(replay()->call(sys::exit_group, 5), ContainsSubstring("exit with code 5"));
  const auto longer = replay();
  CHECK(longer->read(0, 3) == "typ");
  CHECK_THROWS_WITH(longer->call(sys::unlinkat, here, "x", 0),
                    ContainsSubstring("remove x, where in the first run it had stopped"));

  fs::resize_file(journal, fs::file_size(journal) - 1);
  CHECK_THROWS_WITH(replay(), ContainsSubstring("truncated"));
  CHECK_THROWS_AS(make_replaying_host(granted / "file"), InputError);
  CHECK_THROWS_AS(make_recording_host(host(), root / "absent/journal"), InputError);
}

}  // namespace
}  // namespace memgrove::os::test
