// The targets that load a program, and that make its system calls.
#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "os/descriptor.hpp"
#include "os/process.hpp"
#include "platforms/data_files.hpp"
#include "sweep/files.hpp"
#include "targets.hpp"

namespace memgrove::fuzz {
namespace {

namespace fs = std::filesystem;
using os::page_bytes;

constexpr std::uint64_t memory_bytes = 2 * mib;

class CheckedMachine : public os::Machine {
 public:
  void read(Address address, Bytes data) override {
    std::ranges::copy(bytes_at(address, data.size()), data.begin());
  }
  void write(Address address, ConstBytes data) override {
    std::ranges::copy(data, bytes_at(address, data.size()).begin());
  }
  void forget_translations() override {}
  void synchronise_instructions() override {}
  Time now() const override { return now_; }
  void sleep_until(Time instant) override {
    expect(instant >= now_, "time goes forward");
    now_ = instant;
  }

 private:
  Bytes bytes_at(Address address, std::size_t length) {
    expect(address < memory_bytes && address % page_bytes + length <= page_bytes,
           "an access lies in one page of memory");
    return Bytes(pages_[os::page_start(address)]).subspan(address % page_bytes, length);
  }

  std::map<Address, std::array<std::uint8_t, page_bytes>> pages_;
  Time now_ = 0;
};

// The sandbox is under test, so it is shown only paths in the scratch folder.
class FencedHost : public os::Host {
 public:
  explicit FencedHost(const fs::path& granted)
      : host_(os::make_host({granted}, {nothing_.get(), nothing_.get(), nothing_.get()})) {}

 private:
  static bool is_inside(const std::string& path) {
    return path.empty() ||
           fs::weakly_canonical(fs::absolute(path)).string().starts_with(scratch().string());
  }

  os::Reply answer(const os::Request& request) override {
    const bool renames = request.operation == os::Operation::rename;
    try {
      if (!is_inside(request.path) || (renames && !is_inside(request.bytes))) {
        return {.result = -EACCES};
      }
    } catch (const fs::filesystem_error& error) {
      return {.result = -error.code().value()};
    }
    return host_->call(request);
  }

  os::Descriptor nothing_{open("/dev/null", O_RDWR | O_CLOEXEC)};
  std::unique_ptr<os::Host> host_;
};

// Spells system calls from bytes, so that descriptors, paths and addresses are often real ones.
class Caller {
 public:
  Caller(std::string_view input, os::Process& process, os::Machine& machine)
      : input_(input), process_(process), machine_(machine) {}

  void call(std::uint64_t number, const std::array<std::uint64_t, 6>& arguments) {
    results_.push_back(process_.system_call(number, arguments, machine_));
  }

  void call_all() {
    constexpr std::uint64_t call_numbers = 512;
    while (!input_.empty() && !process_.exit_code()) {
      next_place_ = os::user_space_end - mib;
      const std::uint64_t number = take(2) % call_numbers;
      call(number, {argument(), argument(), argument(), argument(), argument(), argument()});
      // A page of a mapped file is read only when it is touched.
      process_.translate(results_.back(), os::Access::read, machine_);
    }
  }

  // Puts the bytes on the guest's stack, if that is still there.
  Address place(std::string_view bytes) {
    const Address address = std::exchange(next_place_, next_place_ + page_bytes);
    if (const auto physical = process_.translate(address, os::Access::write, machine_)) {
      machine_.write(*physical,
                     {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
    }
    return address;
  }

 private:
  std::uint64_t take(std::size_t bytes) {
    std::uint64_t value = 0;
    input_.remove_prefix(input_.copy(reinterpret_cast<char*>(&value), bytes));
    return value;
  }

  std::uint64_t number(std::uint64_t kind) {
    const std::uint64_t byte = take(1);
    switch (kind) {
      case 0:
        return byte;
      case 1:
        return -byte;
      case 2:
        return byte * page_bytes;
      case 3:
        return (std::uint64_t{1} << (byte % 64)) - byte / 64;
      case 4:
        return byte | take(7) << 8;
      default:
        return results_[results_.size() - 1 - byte % 16 % results_.size()] + byte / 16 * page_bytes;
    }
  }

  std::uint64_t argument() {
    constexpr std::uint64_t kinds_of_number = 6;
    static constexpr std::array names{"file", "folder", "new", "link", "loop",  "exit",
                                      "kept", ".",      "..",  "",     "beside"};
    const std::uint64_t kind = take(1) % (kinds_of_number + 2);
    if (kind < kinds_of_number) {
      return number(kind);
    }
    if (kind == kinds_of_number) {
      std::array<std::uint64_t, 4> words{};
      std::ranges::generate(words, [&] { return number(take(1) % kinds_of_number); });
      return place({reinterpret_cast<const char*>(words.data()), sizeof words});
    }
    std::string path = names[take(1) % names.size()];
    for (std::uint64_t more = take(1) % 4; more > 0; --more) {
      path.append("/").append(names[take(1) % names.size()]);
    }
    return place(path + '\0');
  }

  std::string_view input_;
  os::Process& process_;
  os::Machine& machine_;
  std::vector<std::uint64_t> results_;
  Address next_place_ = os::user_space_end - mib;
};

// Returns the granted folder. One link in it leads out, to the folder "beside".
fs::path lay_out_files() {
  fs::path granted = scratch() / "granted";
  remove_all(granted);
  write_scratch("granted/file", std::string(page_bytes + 100, 'x'));
  write_scratch("granted/folder/file", "text");
  fs::create_symlink("folder", granted / "link");
  fs::create_symlink("loop", granted / "loop");
  fs::create_symlink("../beside", granted / "exit");
  return granted;
}

}  // namespace

void elf(std::string_view input) try {
  const auto host = os::make_host({});
  CheckedMachine machine;
  os::Process process({write_scratch("program", input)}, {}, memory_bytes, 1, *host);
  const os::Process::Start start = process.load(machine);
  process.translate(start.pc, os::Access::execute, machine);
  expect(process.translate(start.stack_pointer, os::Access::write, machine).has_value(),
         "a program has a stack");
} catch (const os::GuestFault&) {  // NOLINT(bugprone-empty-catch): it ends a run properly
}

void system_calls(std::string_view input) {
  constexpr std::uint64_t openat = 56;
  constexpr std::uint64_t chdir = 49;
  static const fs::path program = platforms::workloads().front().path;
  static const fs::path kept = write_scratch("beside/kept", "kept");
  static const std::string before = sweep::stamp_of(kept.parent_path());

  const fs::path granted = lay_out_files();
  FencedHost host(granted);
  CheckedMachine machine;
  os::Process process({program}, {}, memory_bytes, 1, host);
  process.load(machine);
  Caller caller(input, process, machine);
  caller.call(chdir, {caller.place(granted.string())});
  caller.call(openat, {static_cast<std::uint64_t>(AT_FDCWD), caller.place("file"), O_RDWR});
  caller.call(openat, {static_cast<std::uint64_t>(AT_FDCWD), caller.place("folder"), O_RDONLY});
  try {
    caller.call_all();
  } catch (const os::GuestFault&) {  // NOLINT(bugprone-empty-catch): it ends a run properly
  }
  expect(sweep::stamp_of(kept.parent_path()) == before, "nothing changes outside the grant");
}

}  // namespace memgrove::fuzz
