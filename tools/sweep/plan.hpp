#pragma once

#include <boost/json/object.hpp>

#include "sweep/study.hpp"

namespace memgrove::sweep {

inline constexpr std::size_t most_points = 100'000;

// A study, spelt out. Each result of a point is a job, which points share where they can.
struct Plan {
  // Throws InputError.
  explicit Plan(const Study& study);

  // The contents of sweep.json, which docs/studies.md describes.
  boost::json::object manifest;
  // Each job's config.json, by its name.
  std::map<std::string, std::string> configurations;
};

}  // namespace memgrove::sweep
