#pragma once

#include <map>
#include <memory>

#include "sweep/folder.hpp"
#include "sweep/measures.hpp"

namespace memgrove::sweep {

// One design on one input with one seed, and what came of it.
struct Point {
  enum class Status { ok, pending, failed, skipped };
  static constexpr std::array status_names{"ok", "pending", "failed", "skipped"};

  std::string part{};
  std::string design;
  // Its label on each axis.
  boost::json::object axes;
  bool is_baseline = false;
  bool is_quoted = false;

  Status status = Status::ok;
  std::string reason{};
  std::string job{};       // The folder of its first result, or of the job that failed.
  std::string command{};   // Repeats that job.
  std::string baseline{};  // The job that its slowdown is against.
  std::vector<Value> values = std::vector<Value>(measures().size());
  // By command. A run is not kept.
  std::map<std::string, std::shared_ptr<const boost::json::value>> results{};

  // Empty if it has no such axis.
  std::string label(std::string_view axis) const;
  // Empty while it has no cost.
  std::string scheme() const;
};

std::vector<Point> points_of_sweep(const Folder& folder, const boost::json::object& manifest);
std::vector<Point> points_of_comparison(const boost::json::value& result);

// In the order in which they first appear.
std::vector<std::string> axes_of(const std::vector<Point>& points);

// The text of results.csv.
std::string table_of(const std::vector<Point>& points);

}  // namespace memgrove::sweep
