#include "platforms/trials/workload.hpp"

#include <bit>
#include <boost/json.hpp>
#include <cstdio>

#include "base/errors.hpp"
#include "platforms/child_process.hpp"

namespace memgrove::platforms {
namespace {

// Shared with the child.
struct Recording {
  std::array<probes::Request, Workload::most_requests> requests;
  std::size_t count;
  std::array<char, 4096> error;
  bool bad_input;
};

void fill(Recording& recording, PlatformSettings settings, const Source& source,
          Surroundings surroundings) {
  settings.timing = bus::Timing::lt;
  settings.protection = {.scheme = "none", .size = settings.protection.size};
  settings.tamper = {};
  settings.resolve();
  surroundings.measuring_begins = [&] { recording.count = 0; };
  surroundings.observer = [&](const engine::RequestRecord& request) {
    if (recording.count < recording.requests.size()) {
      recording.requests[recording.count++] = {
          request.address, static_cast<std::uint32_t>(request.length), request.is_write};
    }
  };
  const boost::json::value ending = simulate(settings, source, surroundings).at("ending");
  if (ending.at("reason") != "finished" && ending.at("reason") != "limit") {
    throw std::runtime_error(fmt::format("the source ended early ({}): {}",
                                         ending.at("reason").as_string().c_str(),
                                         ending.at("message").as_string().c_str()));
  }
  if (recording.count == 0) {
    throw InputError("no request of this source reaches the engine, so there is nothing to try");
  }
}

}  // namespace

Workload Workload::walk(std::uint64_t memory_bytes, std::uint64_t seed) {
  constexpr std::size_t length = 1 << 16;
  const std::uint64_t lines = memory_bytes / line_bytes;
  Random random(seed, Stream::traffic_addresses);
  Workload workload;
  for (std::uint64_t line = 0; workload.requests.size() < length;) {
    const std::uint64_t width = random.below(4) == 0 ? random.below(std::bit_width(lines) + 1) : 2;
    line = (line ^ random.below(std::uint64_t{1} << width)) % lines;
    workload.requests.push_back({line * line_bytes, line_bytes, random.below(2) == 0});
  }
  return workload;
}

Workload Workload::record(PlatformSettings settings, const Source& source,
                          Surroundings surroundings) {
  const auto recording = std::static_pointer_cast<Recording>(shared_pages(sizeof(Recording)));
  ChildProcess child([&] {
    try {
      fill(*recording, std::move(settings), source, std::move(surroundings));
    } catch (const std::exception& error) {
      std::string_view(error.what()).copy(recording->error.data(), recording->error.size() - 1);
      recording->bad_input = dynamic_cast<const InputError*>(&error) != nullptr;
    }
    std::fflush(nullptr);
    return 0;
  });

  const int status = child.wait();
  if (recording->bad_input) {
    throw InputError("{}", recording->error.data());
  }
  if (recording->error.front() != '\0' || status != 0) {
    throw std::runtime_error(status != 0 ? "the source's process died" : recording->error.data());
  }
  return {{recording->requests.begin(), recording->requests.begin() + recording->count}, source};
}

Requests Workload::part(std::size_t first, std::size_t count) const {
  Requests taken;
  taken.reserve(count + 1);
  while (taken.size() < count) {
    taken.push_back(requests[(first + taken.size()) % requests.size()]);
  }
  return taken;
}

}  // namespace memgrove::platforms
