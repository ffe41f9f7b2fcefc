// A study file, as docs/studies.md describes it.
#pragma once

#include <map>
#include <optional>

#include "base/units.hpp"
#include "platforms/configuration.hpp"
#include "platforms/source.hpp"

namespace memgrove::sweep {

// All of a study's workloads, programs, traces and patterns are one axis of this name.
inline constexpr std::string_view input_axis = "input";
inline constexpr std::string_view seed_axis = "seed";

// The points of one design differ only on the other axes.
constexpr bool names_design(std::string_view axis) {
  return axis != input_axis && axis != seed_axis;
}

struct Choice {
  std::string label;
  platforms::Assignments settings{};
  std::optional<platforms::Source> source{};
};

struct Axis {
  std::string name;
  std::vector<Choice> choices{};
  // Whether it is a parameter, and its labels are that parameter's values.
  bool is_parameter = false;
};

// For each axis or parameter that it names, the values of which a point must have one.
using Filter = std::map<std::string, std::vector<std::string>>;

// Figures from a paper, and how ours are got.
struct Quote {
  std::string origin;
  // `title`, `measure`, `unit`, `as`, `take`, `of`, `along`, `explanation` and `missing`, or empty.
  std::map<std::string, std::string> words{};
  double scale = 1;
  Filter where{};
  std::optional<Filter> over{};
  // Not a number where the paper has none.
  std::vector<double> values{};
};

// One cross product. The last axis varies fastest.
struct Part {
  std::string name{};
  platforms::Configuration configuration;
  std::vector<std::string> results{};
  std::vector<Axis> axes{};
  std::vector<Filter> exclusions{};
  std::vector<Quote> quotes{};
};

struct Study {
  // `study` is a shipped study's name or a file, and each change is KEY=VALUE. Throws InputError.
  static Study read(const std::string& study, const std::vector<std::string>& changes);

  std::string name;
  std::string description{};
  std::string text;
  Time time_limit = second * 24 * 3600;
  platforms::Assignments requirements{};
  std::vector<Part> parts{};
};

// Throws InputError, which starts with `origin`.
Time parse_time_limit(const std::string& text, const std::string& origin);

}  // namespace memgrove::sweep
