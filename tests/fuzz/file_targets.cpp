// The targets that read traces, platform files, studies and results.
#include <algorithm>
#include <boost/json.hpp>

#include "platforms/results.hpp"
#include "sweep/damage.hpp"
#include "sweep/plan.hpp"
#include "sweep/summary.hpp"
#include "targets.hpp"
#include "trace/trace.hpp"

namespace memgrove::fuzz {
namespace {

namespace json = boost::json;

// A short archive may hold a very long trace, and a short study very many points.
constexpr int most_records = 10'000;
constexpr double most_points = 12;

void check(const trace::Request& request) {
  expect(request.length > 0 && request.length <= trace::longest_access, "a length is in range");
  expect(request.data.empty() || (request.is_write && request.data.size() == request.length),
         "data fills its write");
}

void check(const trace::Instruction& instruction) {
  expect(instruction.bubbles_before <= UINT32_MAX, "bubbles fit in 32 bits");
  for (const trace::Access& access : instruction.accesses) {
    expect(access.size > 0 && access.size <= trace::longest_access, "a size is in range");
    expect(access.address + (access.size - 1) >= access.address, "an access does not wrap");
  }
}

template <typename Record>
void read_all(trace::Source<Record>& source) {
  Record record;
  int count = 0;
  for (; count < most_records && source.next(record); ++count) {
    check(record);
  }
  expect(count > 0, "a trace has a record or is refused");
}

std::vector<sweep::Point> points_of_bundle(const json::value& bundle) {
  const sweep::Folder folder(scratch() / "sweep");
  remove_all(folder.path());
  write_scratch(folder.manifest_path(), json::serialize(bundle));
  for (const auto& [job, result] : bundle.at("results").as_object()) {
    if (job.find_first_of("./") == std::string_view::npos) {
      write_scratch(folder.job(job) / "result.json", json::serialize(result));
    }
  }
  return sweep::points_of_sweep(folder, folder.manifest());
}

}  // namespace

// The first byte is trace.format.
void trace_file(std::string_view input) {
  if (input.empty()) {
    return;
  }
  constexpr int formats = static_cast<int>(trace::Format::lackey) + 1;
  const auto format = static_cast<trace::Format>(static_cast<std::uint8_t>(input[0]) % formats);
  const trace::Trace opened = trace::open_trace(write_scratch("trace", input.substr(1)), {format});
  opened.requests ? read_all(*opened.requests) : read_all(*opened.instructions);
}

// A platform file or a result, as `memgrove cost` takes it.
void platform_file(std::string_view input) {
  const auto path = write_scratch(input.starts_with('{') ? "result.json" : "platform.toml", input);
  platforms::cost_result(platforms::Configuration::read(path, {}).resolved());
}

// Plans, and runs nothing.
void study(std::string_view input) {
  // Without slashes, plain or escaped, a study names nothing above the scratch folder.
  std::string text(input);
  std::ranges::replace_if(text, [](char each) { return each == '/' || each == '\\'; }, '_');
  const auto read = sweep::Study::read(write_scratch("study/study.toml", text), {});
  double points = 0;
  for (const sweep::Part& part : read.parts) {
    points += std::ranges::fold_left(part.axes, 1.0, [](double product, const sweep::Axis& axis) {
      return product * static_cast<double>(axis.choices.size());
    });
  }
  if (points <= most_points) {
    const sweep::Plan plan(read);
    expect(plan.manifest.at("jobs").as_array().size() == plan.configurations.size(),
           "each job has a configuration");
  }
}

// What `memgrove report` reads: a comparison, or a sweep.json with its jobs under "results".
void result(std::string_view input) {
  sweep::refusing_damage("the input", [&] {
    const json::value read = json::parse(input);
    const bool is_sweep = read.as_object().contains("results");
    const auto points = is_sweep ? points_of_bundle(read) : sweep::points_of_comparison(read);
    sweep::table_of(points);
    sweep::summarise(points, {}, is_sweep ? read.at("quoted").as_array() : json::array());
  });
}

}  // namespace memgrove::fuzz
