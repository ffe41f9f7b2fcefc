#pragma once

#include "sweep/study.hpp"
#include "sweep/study_file.hpp"

namespace memgrove::sweep {

// Reads the axes of a study's parts, and the filters that pick points on them. Throws InputError.
class AxisReader {
 public:
  explicit AxisReader(const StudyFile& file) : file_(file) {}
  AxisReader(const AxisReader&) = delete;
  AxisReader& operator=(const AxisReader&) = delete;

  // An entry of `set`. An input there is an axis with one choice.
  void add_fixed(Part& part, const std::string& key, const toml::node& node) const;
  void add_axis(Part& part, const std::string& key, const toml::node& list) const;
  void add_seeds(Part& part, const toml::node& node) const;

  Filter filter(const Part& part, const toml::node* node) const;

 private:
  platforms::Assignment assignment(const std::string& key, const toml::node& node) const;
  Choice input(platforms::Source::Kind kind, const toml::node& node) const;
  // Settings that go together.
  Choice bundle(const toml::node& node) const;

  const StudyFile& file_;
  platforms::PlatformSettings scratch_;
  Parameters parameters_ = scratch_.parameters();
};

}  // namespace memgrove::sweep
