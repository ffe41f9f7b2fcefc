// libFuzzer's entry points: fuzzer --target=NAME [libFuzzer's options] CORPUS...
#include <algorithm>
#include <array>
#include <boost/json.hpp>
#include <fstream>
#include <random>

#include "base/errors.hpp"
#include "sweep/files.hpp"
#include "targets.hpp"

namespace memgrove::fuzz {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;

struct Target {
  std::string_view option;
  void (*run)(std::string_view);
};

constexpr std::array targets{
    Target{"--target=elf", elf},          Target{"--target=system-calls", system_calls},
    Target{"--target=trace", trace_file}, Target{"--target=platform", platform_file},
    Target{"--target=study", study},      Target{"--target=result", result}};

const Target* chosen = nullptr;

// Changed bytes seldom leave JSON valid, so this changes one value, found by a random descent.
void mutate(json::value& node, std::minstd_rand& random) {
  static const json::array oddities =
      json::parse(R"([null, true, false, 0, 1, -1, 0.5, 1e308, 18446744073709551615, "", "none",
                      "least", "saving", [], [0], {}])")
          .as_array();
  const bool stops = random() % 12 == 0;
  if (json::object* members = node.if_object(); members != nullptr && !members->empty()) {
    auto* member = members->begin() + random() % members->size();
    stops ? void(members->erase(member)) : mutate(member->value(), random);
  } else if (json::array* items = node.if_array(); items != nullptr && !items->empty()) {
    json::value* item = items->begin() + random() % items->size();
    if (!stops) {
      mutate(*item, random);
    } else if (random() % 2 == 0) {
      items->erase(item);
    } else {
      items->push_back(json::value(*item));
    }
  } else {
    node = oddities[random() % oddities.size()];
  }
}

}  // namespace

const fs::path& scratch() {
  static const sweep::TemporaryFolder folder;
  return folder.path();
}

fs::path write_scratch(const fs::path& name, std::string_view bytes) {
  fs::path path = scratch() / name;
  create_directories(path.parent_path());
  // Truncating a file makes some file systems write it to disk.
  remove(path);
  expect((std::ofstream(path, std::ios::binary) << bytes << std::flush).good(),
         "a temporary file can be written");
  return path;
}

void expect(bool is_kept, const char* promise) {
  if (!is_kept) {
    throw std::logic_error(fmt::format("expected that {}", promise));
  }
}

}  // namespace memgrove::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" {

std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  using namespace memgrove::fuzz;
  chosen = std::ranges::find(targets, *argc > 1 ? (*argv)[1] : "", &Target::option);
  expect(chosen != targets.end(), "the first argument is --target=NAME");
  return 0;
}

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
  memgrove::fuzz::chosen->run({data, size});
  return 0;
} catch (const memgrove::InputError&) {
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  boost::system::error_code error;
  boost::json::value value = boost::json::parse({data, size}, error);
  if (!value.is_object() || random() % 8 == 0) {
    return LLVMFuzzerMutate(data, size, room);
  }
  for (auto count = 1 + random() % 4; count > 0; --count) {
    memgrove::fuzz::mutate(value, random);
  }
  return boost::json::serialize(value).copy(data, room);
}

// SystemC's library refers to this, though nothing is simulated.
int sc_main(int /*argc*/, char** /*argv*/) {
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
