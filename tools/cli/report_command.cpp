#include <boost/json/serialize.hpp>
#include <cstdlib>
#include <fstream>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/report_files.hpp"
#include "platforms/data_files.hpp"
#include "platforms/results.hpp"
#include "sweep/damage.hpp"
#include "sweep/files.hpp"
#include "sweep/process.hpp"
#include "sweep/summary.hpp"
#include "terminal/fields.hpp"
#include "terminal/progress.hpp"

namespace memgrove::cli {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;

// What tools/report exits with if a module that it needs is missing.
constexpr int lacks_modules = 3;

struct Subject {
  json::object record;
  std::vector<sweep::Point> points;
  fs::path folder;
};

Subject subject_of(const fs::path& path) {
  const sweep::Folder folder(path.filename() == "sweep.json" ? absolute(path).parent_path() : path);
  if (exists(folder.manifest_path())) {
    const json::object manifest = folder.manifest();
    return {manifest, sweep::points_of_sweep(folder, manifest), folder.path()};
  }
  const fs::path file = is_directory(path) ? path / "compare.json" : path;
  json::value result = is_regular_file(file) ? sweep::read_json(file) : nullptr;
  if (!has(result, "command") || result.at("command") != "compare") {
    throw InputError("{} is neither a sweep's folder nor a result of `memgrove compare --json`",
                     path.string());
  }
  if (result.at("format") != platforms::file_format) {
    throw InputError("{}: this release reads format {}", file.string(), platforms::file_format);
  }
  return {{{"name", "compare"},
           {"description", "The schemes side by side on " + text(result, "/config/source/name")},
           {"version", result.at("version")},
           {"build", ""},
           {"study", ""},
           {"require", json::object()},
           {"quoted", json::array()}},
          sweep::points_of_comparison(result),
          is_directory(path) ? path : path.parent_path() / (path.stem().string() + "-report")};
}

sweep::Requirements requirements_of(const json::object& study, const Invocation& invocation) {
  sweep::Requirements requirements;
  const Parameters parameters = requirements.parameters();
  for (const auto& [key, value] : study) {
    parameters.set(key, value.as_string());
  }
  for (const std::string& requirement : invocation.requirements) {
    const platforms::Assignment wanted = platforms::assignment_of(requirement, "--require");
    parameters.set(wanted.key, wanted.value);
  }
  return requirements;
}

json::object summary_of(const Subject& subject, const Invocation& invocation) {
  json::object summary = sweep::summarise(
      subject.points, requirements_of(subject.record.at("require").as_object(), invocation),
      subject.record.at("quoted").as_array());
  summary.insert({{"format", platforms::file_format}, {"command", "report"}});
  for (const char* key : {"name", "description", "version", "build", "study"}) {
    summary[key] = subject.record.at(key);
  }
  return summary;
}

void draw(const json::object& summary, const fs::path& into) {
  const sweep::MemoryFile file;
  std::ofstream(file.path()) << json::serialize(summary);
  const char* chosen = std::getenv("MEMGROVE_PYTHON");
  // tools/setup puts an environment beside the folder of the program.
  const fs::path own = platforms::data_folder("../../venv/bin/python").lexically_normal();
  const std::string python =
      chosen != nullptr ? chosen : (exists(own) ? own.string() : "python3.15");
  const auto [status, output] = sweep::run_to_end(
      {python, "-B", platforms::data_folder("report") / "__main__.py", file.path(), into});
  if (interrupted()) {
    throw std::runtime_error("interrupted; no report was written");
  }
  if (status == 0) {
    return;
  }
  if (status != lacks_modules && status != sweep::Process::not_started) {
    throw std::runtime_error("cannot draw the report: " + output);
  }
  throw std::runtime_error(fmt::format(
      "a report needs Python 3.15 with matplotlib and Jinja2, which {} is not. Make one with\n"
      "  python3.15 -m venv ~/memgrove-venv\n"
      "  ~/memgrove-venv/bin/pip install -r {}\n"
      "  export MEMGROVE_PYTHON=~/memgrove-venv/bin/python",
      python, platforms::data_folder("report/requirements.txt").string()));
}

}  // namespace

int report_command(const Invocation& invocation) {
  if (!invocation.changes.empty()) {
    throw InputError("--set: a report simulates nothing; constrain its answer with --require");
  }
  const Subject subject =
      sweep::refusing_damage(invocation.file, [&] { return subject_of(invocation.file); });
  sweep::Folder(subject.folder).check_not_own("--json", invocation.json_path);
  const json::object summary =
      sweep::refusing_damage(invocation.file, [&] { return summary_of(subject, invocation); });
  invocation.save(summary);

  const fs::path folder = invocation.output.empty() ? subject.folder : fs::path(invocation.output);
  catch_interrupts();
  const sweep::TemporaryFolder drawn;
  draw(summary, drawn.path());
  publish_report(drawn.path(), absolute(folder));
  fmt::print(stderr, "Wrote {}\n", (folder / "report.html").string());
  return exit_success;
}

}  // namespace memgrove::cli
