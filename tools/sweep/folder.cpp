#include "sweep/folder.hpp"

#include <boost/json/serialize.hpp>

#include "base/errors.hpp"
#include "base/parameters.hpp"
#include "sweep/files.hpp"

namespace memgrove::sweep {

namespace fs = std::filesystem;
namespace json = boost::json;

Folder::Folder(const fs::path& path) : path_(fs::absolute(path)) {}

json::object Folder::manifest() const {
  json::value read = read_json(manifest_path());
  if (read.is_null() || read.as_object()["command"] != "sweep") {
    throw InputError("{} is not the record of a sweep", manifest_path().string());
  }
  json::object& manifest = read.as_object();
  if (manifest["format"] != folder_format) {
    throw InputError("{}: this release reads format {}, not {}", manifest_path().string(),
                     folder_format, json::serialize(manifest["format"]));
  }
  for (const json::value& job : manifest.at("jobs").as_array()) {
    if (job.as_string().find_first_of("./") != json::string::npos) {
      throw InputError("{}: {} is not a job", manifest_path().string(), json::serialize(job));
    }
  }
  return std::move(manifest);
}

void Folder::check_not_own(const char* option, const fs::path& file) const {
  const fs::path inside = file.empty() ? file : fs::relative(fs::absolute(file), path_);
  for (const char* own :
       {"sweep.json", "results.csv", "jobs", "report.html", "figures", "tables"}) {
    if (!inside.empty() && *inside.begin() == own) {
      throw InputError("{}: {} belongs to the sweep", option, file.string());
    }
  }
}

void Folder::check_free_for(std::string_view study) const {
  const auto is_temporary = [](const fs::path& entry) {
    return entry.filename().string().starts_with(temporary_prefix);
  };
  // In this order, since another shard may claim it meanwhile.
  if (!fs::exists(path_) ||
      (fs::is_directory(path_) && std::all_of(fs::directory_iterator(path_), {}, is_temporary))) {
    return;
  }
  if (!fs::exists(manifest_path())) {
    throw InputError("{} holds something other than a sweep; name a new or empty folder",
                     path_.string());
  }
  if (const json::value owner = manifest().at("name"); owner.as_string() != study) {
    throw InputError("{} holds a sweep of the study {}; name another folder", path_.string(),
                     json::serialize(owner));
  }
}

void Folder::claim(const json::object& manifest) const {
  check_free_for(manifest.at("name").as_string());
  fs::create_directories(path_);
  const std::string text = json::serialize(manifest) + '\n';
  if (read_file(manifest_path()) != text) {
    fs::remove(table_path());
    write_atomically(manifest_path(), text);
  }
}

json::value Folder::result(const std::string& job) const {
  return read_json(this->job(job) / "result.json");
}

std::string Folder::failure(const std::string& job) const {
  const std::string line = read_file(this->job(job) / "failure.txt");
  return line.substr(0, line.find_last_not_of('\n') + 1);
}

std::vector<std::string> Folder::missing(std::vector<std::string> jobs) const {
  std::erase_if(jobs, [this](const std::string& job) { return !result(job).is_null(); });
  return jobs;
}

void Folder::prepare(const std::string& job, std::string_view configuration) const {
  fs::create_directories(this->job(job));
  fs::remove(this->job(job) / "failure.txt");
  write_atomically(this->job(job) / "config.json", configuration);
}

void Folder::record_result(const std::string& job, std::string_view result) const {
  write_atomically(this->job(job) / "result.json", result);
  fs::remove(this->job(job) / "failure.txt");
}

void Folder::record_failure(const std::string& job, const std::string& reason) const {
  write_atomically(this->job(job) / "failure.txt", reason + '\n');
}

Shard Shard::parse(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) {
    throw InputError("--shard: expected I/N, such as 1/4, found \"{}\"", text);
  }
  const auto count =
      parse_in_range("--shard N", text.substr(slash + 1), Range::count(1, 1'000'000));
  return {parse_in_range("--shard I", text.substr(0, slash), Range::count(1, count)), count};
}

std::vector<std::string> Shard::jobs_of(const json::object& manifest) const {
  const json::array& all = manifest.at("jobs").as_array();
  std::vector<std::string> own;
  for (std::size_t job = number - 1; job < all.size(); job += count) {
    own.emplace_back(all[job].as_string());
  }
  return own;
}

}  // namespace memgrove::sweep
