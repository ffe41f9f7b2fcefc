#include <boost/json/serialize.hpp>
#include <cstdlib>
#include <fstream>
#include <set>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "platforms/data_files.hpp"
#include "platforms/results.hpp"
#include "sweep/damage.hpp"
#include "sweep/files.hpp"
#include "sweep/process.hpp"
#include "sweep/summary.hpp"
#include "terminal/fields.hpp"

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

// A report is drawn aside, and then replaces only the files that an earlier report listed.
class Staging {
 public:
  explicit Staging(const fs::path& folder) : folder_(absolute(folder)) {
    create_directories(folder_);
    std::string name = folder_ / (std::string(sweep::temporary_prefix) + "XXXXXX");
    if (mkdtemp(name.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot write in " + folder.string());
    }
    path_ = name;
  }
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

  void publish() const {
    const std::set<fs::path> earlier = listed();
    std::set<fs::path> drawn;
    for (const fs::path& file : fs::recursive_directory_iterator(path_)) {
      const fs::path name = file.lexically_relative(path_);
      if (is_directory(file)) {
        continue;
      }
      if (exists(symlink_status(folder_ / name)) && !earlier.contains(name)) {
        throw InputError(
            "{} is not from an earlier report; move it, or name another folder with -o",
            (folder_ / name).string());
      }
      drawn.insert(name);
    }
    std::set<fs::path> both = earlier;
    both.insert(drawn.begin(), drawn.end());
    list(both);
    for (const fs::path& name : both) {
      if (drawn.contains(name)) {
        create_directories((folder_ / name).parent_path());
        rename(path_ / name, folder_ / name);
      } else {
        remove(folder_ / name);
      }
    }
    list(drawn);
  }

 private:
  fs::path list_path() const { return folder_ / ".report-files"; }

  // The list may have come from someone else, so it counts only for where a report writes.
  std::set<fs::path> listed() const {
    std::set<fs::path> names;
    std::ifstream file(list_path());
    for (std::string line; std::getline(file, line);) {
      const fs::path parent = fs::path(line).parent_path();
      if (line == "report.html" || parent == "figures" || parent == "tables") {
        names.insert(line);
      }
    }
    return names;
  }

  void list(const std::set<fs::path>& names) const {
    std::string lines;
    for (const fs::path& name : names) {
      lines += name.string() + '\n';
    }
    sweep::write_atomically(list_path(), lines);
  }

  fs::path folder_;
  fs::path path_;
};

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
  const Staging staging(folder);
  draw(summary, staging.path());
  staging.publish();
  fmt::print(stderr, "Wrote {}\n", (folder / "report.html").string());
  return exit_success;
}

}  // namespace memgrove::cli
