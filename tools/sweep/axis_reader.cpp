#include "sweep/axis_reader.hpp"

#include <fmt/ranges.h>

namespace memgrove::sweep {
namespace {

using platforms::Assignment;
using platforms::blaming;
using platforms::Source;

std::optional<Source::Kind> source_kind(const std::string& key) {
  const auto* name = std::ranges::find(platforms::source_kind_names, key);
  return name == platforms::source_kind_names.end()
             ? std::nullopt
             : std::optional(
                   static_cast<Source::Kind>(name - platforms::source_kind_names.begin()));
}

}  // namespace

Assignment AxisReader::assignment(const std::string& key, const toml::node& node) const {
  blaming(file_.origin(node), [&] { parameters_.at(key); });
  return {key, file_.text(node), file_.origin(node)};
}

Choice AxisReader::input(Source::Kind kind, const toml::node& node) const {
  Source source{kind, node.is_table() ? "" : file_.text(node)};
  Choice choice;
  for (const auto& [key, value] : file_.entries(node.as_table())) {
    if (key == "name" || key == "label") {
      (key == "name" ? source.name : choice.label) = file_.text(*value);
    } else if (key == "arguments" && source.is_program()) {
      source.arguments = file_.texts(value);
    } else if (key == "directories" && source.is_program()) {
      for (const std::string& directory : file_.texts(value)) {
        source.directories.push_back(file_.beside(directory));
      }
    } else {
      choice.settings.push_back(assignment(key, *value));
    }
  }
  if (source.name.empty()) {
    throw InputError("{}: an input needs a name", file_.origin(node));
  }
  if (choice.label.empty()) {
    choice.label = fmt::format("{}{}{}", source.name, source.arguments.empty() ? "" : " ",
                               fmt::join(source.arguments, " "));
  }
  if (kind == Source::Kind::program || kind == Source::Kind::trace) {
    source.name = file_.beside(source.name);
  }
  choice.source = std::move(source);
  return choice;
}

Choice AxisReader::bundle(const toml::node& node) const {
  Choice choice;
  Strings values;
  for (const auto& [key, value] : file_.entries(&node)) {
    if (key == "name") {
      choice.label = file_.text(*value);
    } else {
      values.push_back(choice.settings.emplace_back(assignment(key, *value)).value);
    }
  }
  if (choice.label.empty()) {
    choice.label = fmt::format("{}", fmt::join(values, " "));
  }
  return choice;
}

void AxisReader::add_fixed(Part& part, const std::string& key, const toml::node& node) const {
  if (source_kind(key)) {
    add_axis(part, key, node);
  } else {
    part.configuration.changes.push_back(assignment(key, node));
  }
}

void AxisReader::add_axis(Part& part, const std::string& key, const toml::node& list) const {
  const auto kind = source_kind(key);
  const auto items = items_of(&list);
  if (items.empty()) {
    throw InputError("{}: {} has no values", file_.origin(list), key);
  }
  const std::string name(kind ? input_axis : key);
  auto axis = std::ranges::find(part.axes, name, &Axis::name);
  if ((axis != part.axes.end() && !kind) || key == input_axis) {
    throw InputError("{}: there is already an axis {}", file_.origin(list), key);
  }
  if (axis == part.axes.end()) {
    axis = part.axes.insert(axis, {name, {}, !kind && !items.front()->is_table()});
  }
  for (const toml::node* item : items) {
    Choice choice = kind                 ? input(*kind, *item)
                    : axis->is_parameter ? Choice{file_.text(*item), {assignment(key, *item)}}
                                         : bundle(*item);
    if (std::ranges::contains(axis->choices, choice.label, &Choice::label)) {
      throw InputError("{}: {} has \"{:.100}\" twice", file_.origin(*item), key, choice.label);
    }
    axis->choices.push_back(std::move(choice));
  }
}

void AxisReader::add_seeds(Part& part, const toml::node& node) const {
  const auto count =
      parse_in_range(file_.origin(node) + ": seeds", file_.text(node), Range::count(1, 10'000));
  Axis& axis = part.axes.emplace_back(Axis{std::string(seed_axis), {}, true});
  for (std::uint64_t seed = 1; seed <= count; ++seed) {
    axis.choices.push_back(
        {std::to_string(seed), {{"seed", std::to_string(seed), file_.origin(node)}}});
  }
}

Filter AxisReader::filter(const Part& part, const toml::node* node) const {
  Filter filter;
  for (const auto& [key, list] : file_.entries(node)) {
    const std::string name(source_kind(key) ? input_axis : key);
    const auto axis = std::ranges::find(part.axes, name, &Axis::name);
    if (file_.texts(list).empty()) {
      throw InputError("{}: {} lists no values", file_.origin(*list), key);
    }
    for (const std::string& value : file_.texts(list)) {
      if (axis == part.axes.end() || axis->is_parameter) {
        blaming(file_.origin(*list), [&] { parameters_.set(key, value); });
        filter[name].push_back(parameters_.at(key).text());
      } else if (!std::ranges::contains(axis->choices, value, &Choice::label)) {
        throw InputError("{}: {} has no \"{:.100}\"", file_.origin(*list), key, value);
      }
      filter[name].push_back(value);
    }
  }
  return filter;
}

}  // namespace memgrove::sweep
