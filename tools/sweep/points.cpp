#include "sweep/points.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <ranges>

#include "sweep/command_line.hpp"
#include "sweep/files.hpp"
#include "terminal/fields.hpp"

namespace memgrove::sweep {
namespace {

namespace json = boost::json;
using cli::has;
using cli::text;
using Result = std::shared_ptr<const json::value>;

void take(Point& point, std::string_view command, const json::value& result) {
  for (std::size_t index = 0; index < measures().size(); ++index) {
    if (measures()[index].command == command) {
      point.values[index] = measures()[index].of(result);
    }
  }
}

void fail(Point& point, std::string reason) {
  point.status = Point::Status::failed;
  point.reason = std::move(reason);
}

void take_run(Point& point, json::value run, const json::value& baseline) {
  const json::object ratios = baseline.is_null() ? json::object() : cli::ratios_of(run, baseline);
  if (ratios.contains("error")) {
    fail(point, text(ratios, "/error"));
    return;
  }
  run.as_object().insert(ratios.begin(), ratios.end());
  take(point, "run", run);
}

class Collector {
 public:
  explicit Collector(const Folder& folder) : folder_(folder) {}

  Point point(const json::value& planned) {
    Point point{.part = text(planned, "/part"),
                .design = text(planned, "/design"),
                .axes = planned.at("axes").as_object(),
                .is_baseline = planned.at("baseline").as_bool(),
                .is_quoted = planned.at("quoted").as_bool()};
    if (has(planned, "invalid")) {
      fail(point, text(planned, "/invalid"));
    } else if (has(planned, "skipped")) {
      point.status = Point::Status::skipped;
      point.reason = text(planned, "/skipped");
    } else {
      collect(point, planned);
    }
    return point;
  }

 private:
  const Result& shared(const std::string& job) {
    Result& result = shared_[job];
    if (!result) {
      result = std::make_shared<json::value>(folder_.result(job));
    }
    return result;
  }

  void collect(Point& point, const json::value& planned) {
    const json::value& jobs = planned.at("jobs");
    point.baseline = has(jobs, "baseline") ? text(jobs, "/baseline") : "";
    json::value run;
    for (const std::string role : {"run", "baseline", "cost", "attack", "crash", "leak"}) {
      if (!has(jobs, role)) {
        continue;
      }
      const std::string job(jobs.at(role).as_string());
      const json::value& result = role == "run" ? run = folder_.result(job) : *shared(job);
      // A job knows its input by content, which may have moved since.
      if (role == "run" && !run.is_null() && has(planned, "source")) {
        run.at("config").at("source").at("name") = planned.at("source");
      }
      if (result.is_null()) {
        note_missing(point, role, job);
      } else if (point.job.empty()) {
        point.job = job;
        point.command = command_line_of(result);
      }
      if (role == "baseline" && !run.is_null()) {
        take_run(point, run, result);
      } else if (role != "run" && role != "baseline" && !result.is_null()) {
        take(point, role, result);
        point.results[role] = shared(job);
      }
    }
  }

  void note_missing(Point& point, const std::string& role, const std::string& job) const {
    if (point.status == Point::Status::failed) {
      return;
    }
    const std::string reason = folder_.failure(job);
    if (reason.empty()) {
      point.status = Point::Status::pending;
      return;
    }
    fail(point, role == "run" ? reason : role + ": " + reason);
    const json::value configuration = read_json(folder_.job(job) / "config.json");
    point.job = job;
    point.command = configuration.is_null() ? "" : command_line_of(configuration);
  }

  const Folder& folder_;
  std::map<std::string, Result> shared_;
};

// A spreadsheet would take some text for a formula, unless an apostrophe goes before it.
std::string cell(std::string words) {
  if (words.find_first_of("=+-@\t\r") == 0) {
    words.insert(0, "'");
  }
  return words.find_first_of(",;\"\t\r\n") == std::string::npos
             ? words
             : '"' + boost::replace_all_copy(words, "\"", "\"\"") + '"';
}

}  // namespace

std::string Point::label(std::string_view axis) const {
  return axes.contains(axis) ? std::string(axes.at(axis).as_string()) : "";
}

std::string Point::scheme() const {
  const auto cost = results.find("cost");
  return cost == results.end() ? "" : text(*cost->second, "/config/protection/scheme");
}

std::vector<Point> points_of_sweep(const Folder& folder, const json::object& manifest) {
  Collector collector(folder);
  std::vector<Point> points;
  for (const json::value& planned : manifest.at("points").as_array()) {
    points.push_back(collector.point(planned));
  }
  return points;
}

std::vector<Point> points_of_comparison(const json::value& result) {
  const json::array& designs = result.at("designs").as_array();
  std::vector<Point> points;
  for (const json::value& design : designs) {
    Point& point = points.emplace_back(Point{
        .design = text(design, "/name"),
        .axes = {{"design", design.at("name")}, {"input", text(result, "/config/source/name")}},
        .is_baseline = &design == designs.begin()});
    if (has(design, "run")) {
      point.command = command_line_of(design.at("run"));
      take(point, "cost",
           *(point.results["cost"] = std::make_shared<json::value>(design.at("cost"))));
    }
    if (has(design, "error")) {
      fail(point, text(design, "/error"));
    } else {
      take_run(point, design.at("run"), designs.front().at("run"));
    }
  }
  return points;
}

std::vector<std::string> axes_of(const std::vector<Point>& points) {
  std::vector<std::string> axes;
  for (const Point& point : points) {
    for (const auto& [axis, label] : point.axes) {
      if (!std::ranges::contains(axes, std::string_view(axis))) {
        axes.emplace_back(axis);
      }
    }
  }
  return axes;
}

std::string table_of(const std::vector<Point>& points) {
  const std::vector<std::string> axes = axes_of(points);
  std::vector<std::string> row{"part", "name", "baseline", "status", "reason"};
  std::ranges::copy(measure_names(), std::back_inserter(row));
  row.insert(row.end(), {"job", "command"});
  constexpr std::ptrdiff_t first_axis = 3;
  for (const std::string& axis : axes | std::views::reverse) {
    row.insert(row.begin() + first_axis,
               cell(std::ranges::contains(row, axis) ? "axis." + axis : axis));
  }
  std::string table = fmt::format("{}\n", fmt::join(row, ","));
  for (const Point& point : points) {
    row = {cell(point.part), cell(point.design), point.is_baseline ? "true" : "false"};
    for (const std::string& axis : axes) {
      row.push_back(cell(point.label(axis)));
    }
    row.insert(row.end(), {Point::status_names.at(static_cast<std::size_t>(point.status)),
                           cell(point.reason)});
    for (const Value& value : point.values) {
      row.push_back(value ? fmt::format("{:.15g}", *value) : "");
    }
    row.insert(row.end(), {point.job, cell(point.command)});
    table += fmt::format("{}\n", fmt::join(row, ","));
  }
  return table;
}

}  // namespace memgrove::sweep
