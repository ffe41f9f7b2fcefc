#include "sweep/study.hpp"

#include <fmt/ranges.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "base/errors.hpp"
#include "platforms/data_files.hpp"
#include "platforms/toml_file.hpp"
#include "sweep/measures.hpp"
#include "sweep/requirements.hpp"

namespace memgrove::sweep {
namespace {

namespace fs = std::filesystem;
using platforms::Assignment;
using platforms::blaming;
using platforms::Source;
using Strings = std::vector<std::string>;
using Entries = std::vector<platforms::TomlEntry>;

std::optional<Source::Kind> source_kind(const std::string& key) {
  const auto* name = std::ranges::find(platforms::source_kind_names, key);
  return name == platforms::source_kind_names.end()
             ? std::nullopt
             : std::optional(
                   static_cast<Source::Kind>(name - platforms::source_kind_names.begin()));
}

// The items of a list, or the one value that stands in its place.
std::vector<const toml::node*> items_of(const toml::node* node) {
  if (node == nullptr || !node->is_array()) {
    return node == nullptr ? std::vector<const toml::node*>() : std::vector{node};
  }
  std::vector<const toml::node*> items;
  for (const toml::node& item : *node->as_array()) {
    items.push_back(&item);
  }
  return items;
}

void require_one_of(const std::string& word, const Strings& known, const std::string& origin) {
  if (!std::ranges::contains(known, word)) {
    throw InputError("{}: \"{:.100}\" is unknown here; the nearest is {}", origin, word,
                     nearest_name(word, known));
  }
}

class Reader {
 public:
  Reader(fs::path path, const Strings& changes) : path_(std::move(path)), changes_(changes) {}

  Study study() {
    Study study{.name = path_.stem(), .text = platforms::read_text_file(path_)};
    const toml::table top = platforms::parse_toml(study.text, path_.string());
    if (top.empty()) {
      throw InputError("{}: the study is empty", path_.string());
    }
    if (const toml::node* format = top.get("format")) {
      platforms::check_format(text(*format), origin(*format));
    }
    check_keys(top, {"format", "description", "platform", "results", "seeds", "time_limit",
                     "require", "set", "sweep", "exclude", "quoted", "part"});
    study.description = text_or(top, "description", "");
    if (const toml::node* limit = top.get("time_limit")) {
      study.time_limit = parse_time_limit(text(*limit), origin(*limit));
    }
    Requirements checked;
    for (const auto& [key, node] : entries(top.get("require"))) {
      study.requirements.push_back({key, text(*node), origin(*node)});
      blaming(origin(*node), [&] { checked.parameters().set(key, text(*node)); });
    }
    for (const toml::node* node : items_of(top.get("part"))) {
      check_keys(table(*node),
                 {"name", "platform", "results", "seeds", "set", "sweep", "exclude", "quoted"});
      Part own = part({&top, &table(*node)});
      own.name = text_or(table(*node), "name", "");
      if (own.name.empty() || std::ranges::contains(study.parts, own.name, &Part::name)) {
        throw InputError("{}: each part needs a name of its own", origin(*node));
      }
      study.parts.push_back(std::move(own));
    }
    if (study.parts.empty()) {
      study.parts.push_back(part({&top}));
    }
    return study;
  }

 private:
  // The study's own tables, and then those of a part.
  using Layers = std::vector<const toml::table*>;

  std::string origin(const toml::node& node) const {
    return platforms::origin_of(node, path_.string());
  }
  std::string text(const toml::node& node) const { return platforms::text_of(node, origin(node)); }
  std::string text_or(const toml::table& in, const char* key, const std::string& otherwise) const {
    return in.contains(key) ? text(*in.get(key)) : otherwise;
  }
  Strings texts(const toml::node* node) const {
    Strings all;
    for (const toml::node* item : items_of(node)) {
      all.push_back(text(*item));
    }
    return all;
  }
  const toml::table& table(const toml::node& node) const {
    if (!node.is_table()) {
      throw InputError("{}: expected a table", origin(node));
    }
    return *node.as_table();
  }
  Entries entries(const toml::node* node) const {
    return node == nullptr ? Entries() : platforms::entries_of(table(*node));
  }
  void check_keys(const toml::table& in, const Strings& known) const {
    for (const auto& [key, node] : in) {
      require_one_of(std::string(key.str()), known, origin(node));
    }
  }
  fs::path beside(const std::string& name) const {
    return fs::absolute(path_.parent_path() / name).lexically_normal();
  }
  static const toml::node* last(const Layers& layers, const char* key) {
    return layers.back()->contains(key) ? layers.back()->get(key) : layers.front()->get(key);
  }

  Assignment assignment(const std::string& key, const toml::node& node) const {
    blaming(origin(node), [&] { parameters_.at(key); });
    return {key, text(node), origin(node)};
  }

  Choice input(Source::Kind kind, const toml::node& node) const {
    Source source{kind, node.is_table() ? "" : text(node)};
    Choice choice;
    for (const auto& [key, value] : entries(node.as_table())) {
      if (key == "name" || key == "label") {
        (key == "name" ? source.name : choice.label) = text(*value);
      } else if (key == "arguments" && source.is_program()) {
        source.arguments = texts(value);
      } else if (key == "directories" && source.is_program()) {
        for (const std::string& directory : texts(value)) {
          source.directories.push_back(beside(directory));
        }
      } else {
        choice.settings.push_back(assignment(key, *value));
      }
    }
    if (source.name.empty()) {
      throw InputError("{}: an input needs a name", origin(node));
    }
    if (choice.label.empty()) {
      choice.label = fmt::format("{}{}{}", source.name, source.arguments.empty() ? "" : " ",
                                 fmt::join(source.arguments, " "));
    }
    if (kind == Source::Kind::program || kind == Source::Kind::trace) {
      source.name = beside(source.name);
    }
    choice.source = std::move(source);
    return choice;
  }

  // Settings that go together.
  Choice bundle(const toml::node& node) const {
    Choice choice;
    Strings values;
    for (const auto& [key, value] : entries(&node)) {
      if (key == "name") {
        choice.label = text(*value);
      } else {
        values.push_back(choice.settings.emplace_back(assignment(key, *value)).value);
      }
    }
    if (choice.label.empty()) {
      choice.label = fmt::format("{}", fmt::join(values, " "));
    }
    return choice;
  }

  void add_axis(Part& part, const std::string& key, const toml::node& list) const {
    const auto kind = source_kind(key);
    const auto items = items_of(&list);
    if (items.empty()) {
      throw InputError("{}: {} has no values", origin(list), key);
    }
    const std::string name(kind ? input_axis : key);
    auto axis = std::ranges::find(part.axes, name, &Axis::name);
    if ((axis != part.axes.end() && !kind) || key == input_axis) {
      throw InputError("{}: there is already an axis {}", origin(list), key);
    }
    if (axis == part.axes.end()) {
      axis = part.axes.insert(axis, {name, {}, !kind && !items.front()->is_table()});
    }
    for (const toml::node* item : items) {
      Choice choice = kind                 ? input(*kind, *item)
                      : axis->is_parameter ? Choice{text(*item), {assignment(key, *item)}}
                                           : bundle(*item);
      if (std::ranges::contains(axis->choices, choice.label, &Choice::label)) {
        throw InputError("{}: {} has \"{:.100}\" twice", origin(*item), key, choice.label);
      }
      axis->choices.push_back(std::move(choice));
    }
  }

  void add_seeds(Part& part, const toml::node& node) const {
    const auto count =
        parse_in_range(origin(node) + ": seeds", text(node), Range::count(1, 10'000));
    Axis& axis = part.axes.emplace_back(Axis{"seed", {}, true});
    for (std::uint64_t seed = 1; seed <= count; ++seed) {
      axis.choices.push_back(
          {std::to_string(seed), {{"seed", std::to_string(seed), origin(node)}}});
    }
  }

  // Otherwise a point would not be what its labels say.
  static void check_axes_apart(const Part& part, const platforms::Assignments& changes) {
    std::map<std::string, std::pair<const Axis*, std::string>> setters;
    for (const Assignment& change : changes) {
      setters[change.key] = {nullptr, change.origin};
    }
    for (const Axis& axis : part.axes) {
      for (const Choice& choice : axis.choices) {
        for (const Assignment& setting : choice.settings) {
          const auto& [setter, where] =
              setters.try_emplace(setting.key, &axis, setting.origin).first->second;
          if (setter != &axis) {
            throw InputError("{}: {} is swept here, and also set by {}", setting.origin,
                             setting.key, where);
          }
        }
      }
    }
  }

  Filter filter(const Part& part, const toml::node* node) const {
    Filter filter;
    for (const auto& [key, list] : entries(node)) {
      const std::string name(source_kind(key) ? input_axis : key);
      const auto axis = std::ranges::find(part.axes, name, &Axis::name);
      if (texts(list).empty()) {
        throw InputError("{}: {} lists no values", origin(*list), key);
      }
      for (const std::string& value : texts(list)) {
        if (axis == part.axes.end() || axis->is_parameter) {
          blaming(origin(*list), [&] { parameters_.set(key, value); });
          filter[name].push_back(parameters_.at(key).text());
        } else if (!std::ranges::contains(axis->choices, value, &Choice::label)) {
          throw InputError("{}: {} has no \"{:.100}\"", origin(*list), key, value);
        }
        filter[name].push_back(value);
      }
    }
    return filter;
  }

  double number(const toml::node& node) const {
    if (!node.is_number()) {
      throw InputError("{}: expected a number", origin(node));
    }
    return node.is_integer() ? static_cast<double>(**node.as_integer())
                             : **node.as_floating_point();
  }

  Quote quote(const Part& part, const toml::table& in) const {
    check_keys(in, {"title", "measure", "unit", "scale", "where", "over", "as", "take", "of",
                    "along", "values", "explanation", "missing"});
    Quote quote{origin(in)};
    for (const char* key :
         {"title", "measure", "unit", "as", "take", "of", "along", "explanation", "missing"}) {
      quote.words[key] = text_or(in, key, "");
    }
    if (quote.words["missing"].empty()) {
      require_one_of(quote.words["measure"], measure_names(), quote.origin);
    }
    require_one_of(quote.words["as"], {"", "saving"}, quote.origin);
    require_one_of(quote.words["take"], {"", "least", "most"}, quote.origin);
    if (!quote.words["of"].empty()) {
      require_one_of(quote.words["of"], measure_names(), quote.origin);
    }
    if (const std::string& along = quote.words["along"];
        !along.empty() && !std::ranges::contains(part.axes, along, &Axis::name)) {
      throw InputError("{}: there is no axis \"{:.100}\"", quote.origin, along);
    }
    quote.scale = in.contains("scale") ? number(*in.get("scale")) : 1;
    quote.where = filter(part, in.get("where"));
    if (in.contains("over")) {
      quote.over = filter(part, in.get("over"));
    }
    for (const toml::node* value : items_of(in.get("values"))) {
      quote.values.push_back(number(*value));
    }
    return quote;
  }

  platforms::Configuration platform(const toml::node* node) const {
    const std::string name = node != nullptr ? text(*node) : "default";
    const bool is_file = name.find_first_of("./") != std::string::npos;
    platforms::Configuration configuration;
    blaming(node != nullptr ? origin(*node) : path_.string(), [&] {
      configuration =
          platforms::Configuration::read(is_file ? beside(name).string() : name, changes_);
    });
    return configuration;
  }

  Part part(const Layers& layers) const {
    Part part{.configuration = platform(last(layers, "platform"))};
    const platforms::Assignments changes = std::exchange(part.configuration.changes, {});
    for (const toml::table* layer : layers) {
      for (const auto& [key, node] : entries(layer->get("set"))) {
        source_kind(key) ? add_axis(part, key, *node)
                         : part.configuration.changes.push_back(assignment(key, *node));
      }
      for (const auto& [key, node] : entries(layer->get("sweep"))) {
        add_axis(part, key, *node);
      }
    }
    if (const toml::node* seeds = last(layers, "seeds")) {
      add_seeds(part, *seeds);
    }
    check_axes_apart(part, changes);
    std::ranges::copy(changes, std::back_inserter(part.configuration.changes));
    part.configuration.settings();

    const bool has_input = std::ranges::contains(part.axes, input_axis, &Axis::name);
    const toml::node* results = last(layers, "results");
    part.results = results != nullptr ? texts(results) : Strings(has_input ? 1 : 0, "run");
    for (std::string& result : part.results) {
      boost::to_lower(result);
      require_one_of(result, {commands.begin(), commands.end()},
                     results != nullptr ? origin(*results) : "");
    }
    if (has_input != (std::ranges::contains(part.results, "run"))) {
      throw InputError(
          "{}: \"run\" goes with a workload, program, trace or traffic, and they with it",
          origin(*results));
    }
    part.results.emplace_back("cost");
    for (const toml::table* layer : layers) {
      for (const toml::node* node : items_of(layer->get("exclude"))) {
        part.exclusions.push_back(filter(part, node));
      }
      for (const toml::node* node : items_of(layer->get("quoted"))) {
        part.quotes.push_back(quote(part, table(*node)));
      }
    }
    return part;
  }

  fs::path path_;
  const Strings& changes_;
  platforms::PlatformSettings scratch_;
  Parameters parameters_ = scratch_.parameters();
};

}  // namespace

Time parse_time_limit(const std::string& text, const std::string& origin) {
  return parse_in_range(origin, text, Range::duration(second / 1000, 10'000'000 * second));
}

Study Study::read(const std::string& study, const std::vector<std::string>& changes) {
  return Reader(platforms::file_or_built_in(platforms::studies(), study, "file or study"), changes)
      .study();
}

}  // namespace memgrove::sweep
