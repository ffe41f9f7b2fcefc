#include "cli/report_files.hpp"

#include <fstream>
#include <set>

#include "base/errors.hpp"
#include "sweep/files.hpp"

namespace memgrove::cli {
namespace {

namespace fs = std::filesystem;
using Names = std::set<fs::path>;

constexpr std::string_view list_name = ".report-files";

// The list may have come from someone else, so it counts only for where a report writes.
Names read_list(const fs::path& folder) {
  Names names;
  std::ifstream file(folder / list_name);
  for (std::string line; std::getline(file, line);) {
    const fs::path parent = fs::path(line).parent_path();
    if (line == "report.html" || parent == "figures" || parent == "tables") {
      names.insert(line);
    }
  }
  return names;
}

void write_list(const fs::path& folder, const Names& names) {
  std::string lines;
  for (const fs::path& name : names) {
    lines += name.string() + '\n';
  }
  sweep::write_atomically(folder / list_name, lines);
}

}  // namespace

void publish_report(const fs::path& drawn, const fs::path& folder) {
  const Names earlier = read_list(folder);
  Names fresh;
  for (const fs::path& file : fs::recursive_directory_iterator(drawn)) {
    if (is_directory(file)) {
      continue;
    }
    const fs::path name = file.lexically_relative(drawn);
    if (exists(symlink_status(folder / name)) && !earlier.contains(name)) {
      throw InputError("{} is not from an earlier report; move it, or name another folder with -o",
                       (folder / name).string());
    }
    fresh.insert(name);
  }

  // Should this be cut short, the list still has every file of both reports.
  Names both = earlier;
  both.insert_range(fresh);
  create_directories(folder);
  write_list(folder, both);
  for (const fs::path& name : both) {
    if (fresh.contains(name)) {
      create_directories((folder / name).parent_path());
      sweep::write_atomically(folder / name, sweep::read_file(drawn / name));
    } else {
      remove(folder / name);
    }
  }
  write_list(folder, fresh);
}

}  // namespace memgrove::cli
