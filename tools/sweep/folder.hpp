#pragma once

#include <boost/json/object.hpp>
#include <filesystem>
#include <string>
#include <vector>

namespace memgrove::sweep {

// The version of a sweep's folder.
inline constexpr int folder_format = 1;

// Where a sweep keeps its plan and its jobs.
class Folder {
 public:
  explicit Folder(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path manifest_path() const { return path_ / "sweep.json"; }
  std::filesystem::path table_path() const { return path_ / "results.csv"; }
  std::filesystem::path job(const std::string& name) const { return path_ / "jobs" / name; }

  // Throws InputError unless it holds a sweep that this release can read.
  boost::json::object manifest() const;
  // Throws InputError if an option names a file that a sweep or its report keeps here.
  void check_not_own(const char* option, const std::filesystem::path& file) const;
  // Throws InputError unless it is missing, empty, or holds a sweep of a study of that name.
  void check_free_for(std::string_view study) const;
  // Throws as that does, and std::system_error.
  void claim(const boost::json::object& manifest) const;

  // Null if there is none, or it is damaged.
  boost::json::value result(const std::string& job) const;
  // Empty unless the job's latest attempt failed.
  std::string failure(const std::string& job) const;
  // Those of the jobs that have no result.
  std::vector<std::string> missing(std::vector<std::string> jobs) const;

  // These throw std::system_error.
  void prepare(const std::string& job, std::string_view configuration) const;
  void record_result(const std::string& job, std::string_view result) const;
  void record_failure(const std::string& job, const std::string& reason) const;

 private:
  std::filesystem::path path_;
};

// One of `count` shares of a sweep's jobs, numbered from 1.
struct Shard {
  // From "I/N". Throws InputError.
  static Shard parse(const std::string& text);

  std::vector<std::string> jobs_of(const boost::json::object& manifest) const;

  std::uint64_t number = 1;
  std::uint64_t count = 1;
};

}  // namespace memgrove::sweep
