#include "sweep/study.hpp"

#include <boost/algorithm/string/case_conv.hpp>

#include "base/errors.hpp"
#include "platforms/data_files.hpp"
#include "sweep/axis_reader.hpp"
#include "sweep/measures.hpp"
#include "sweep/requirements.hpp"

namespace memgrove::sweep {
namespace {

namespace fs = std::filesystem;
using platforms::Assignment;
using platforms::blaming;

// Otherwise a point would not be what its labels say.
void check_axes_apart(const Part& part, const platforms::Assignments& changes) {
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
          throw InputError("{}: {} is swept here, and also set by {}", setting.origin, setting.key,
                           where);
        }
      }
    }
  }
}

class Reader {
 public:
  Reader(fs::path path, const Strings& changes) : file_{std::move(path)}, changes_(changes) {}

  Study study() {
    Study study{.name = file_.path.stem(), .text = platforms::read_text_file(file_.path)};
    const toml::table top = platforms::parse_toml(study.text, file_.path.string());
    if (top.empty()) {
      throw InputError("{}: the study is empty", file_.path.string());
    }
    if (const toml::node* format = top.get("format")) {
      platforms::check_format(file_.text(*format), file_.origin(*format));
    }
    file_.check_keys(top, {"format", "description", "platform", "results", "seeds", "time_limit",
                           "require", "set", "sweep", "exclude", "quoted", "part"});
    study.description = file_.text_or_empty(top, "description");
    if (const toml::node* limit = top.get("time_limit")) {
      study.time_limit = parse_time_limit(file_.text(*limit), file_.origin(*limit));
    }
    Requirements checked;
    for (const auto& [key, node] : file_.entries(top.get("require"))) {
      study.requirements.push_back({key, file_.text(*node), file_.origin(*node)});
      blaming(file_.origin(*node), [&] { checked.parameters().set(key, file_.text(*node)); });
    }
    for (const toml::node* node : items_of(top.get("part"))) {
      file_.check_keys(file_.table(*node), {"name", "platform", "results", "seeds", "set", "sweep",
                                            "exclude", "quoted"});
      Part own = part({&top, &file_.table(*node)});
      own.name = file_.text_or_empty(file_.table(*node), "name");
      if (own.name.empty() || std::ranges::contains(study.parts, own.name, &Part::name)) {
        throw InputError("{}: each part needs a name of its own", file_.origin(*node));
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

  static const toml::node* last(const Layers& layers, const char* key) {
    return layers.back()->contains(key) ? layers.back()->get(key) : layers.front()->get(key);
  }

  Quote quote(const Part& part, const toml::table& in) const {
    file_.check_keys(in, {"title", "measure", "unit", "scale", "where", "over", "as", "take", "of",
                          "along", "values", "explanation", "missing"});
    Quote quote{file_.origin(in)};
    for (const char* key :
         {"title", "measure", "unit", "as", "take", "of", "along", "explanation", "missing"}) {
      quote.words[key] = file_.text_or_empty(in, key);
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
    quote.scale = in.contains("scale") ? file_.number(*in.get("scale")) : 1;
    quote.where = axes_.filter(part, in.get("where"));
    if (in.contains("over")) {
      quote.over = axes_.filter(part, in.get("over"));
    }
    for (const toml::node* value : items_of(in.get("values"))) {
      quote.values.push_back(file_.number(*value));
    }
    return quote;
  }

  platforms::Configuration platform(const toml::node* node) const {
    const std::string name = node != nullptr ? file_.text(*node) : "default";
    const bool is_file = name.find_first_of("./") != std::string::npos;
    platforms::Configuration configuration;
    blaming(node != nullptr ? file_.origin(*node) : file_.path.string(), [&] {
      configuration =
          platforms::Configuration::read(is_file ? file_.beside(name).string() : name, changes_);
    });
    return configuration;
  }

  void check_no_seed(const toml::table& layer, const toml::node& seeds) const {
    for (const auto& [key, node] : file_.entries(layer.get("set"))) {
      if (key == seed_axis) {
        throw InputError(
            "{}: seed is also set by seeds at {}; for other seeds than 1 to N, list them in "
            "[sweep]",
            file_.origin(*node), file_.origin(seeds));
      }
    }
  }

  Part part(const Layers& layers) const {
    Part part{.configuration = platform(last(layers, "platform"))};
    const platforms::Assignments changes = std::exchange(part.configuration.changes, {});
    for (const toml::table* layer : layers) {
      for (const auto& [key, node] : file_.entries(layer->get("set"))) {
        axes_.add_fixed(part, key, *node);
      }
      for (const auto& [key, node] : file_.entries(layer->get("sweep"))) {
        axes_.add_axis(part, key, *node);
      }
    }
    if (const toml::node* seeds = last(layers, "seeds")) {
      // A part's seeds replace the study's seed, as with any setting. Any other seed would be lost.
      check_no_seed(*layers.back(), *seeds);
      if (!layers.back()->contains("seeds")) {
        check_no_seed(*layers.front(), *seeds);
      }
      axes_.add_seeds(part, *seeds);
    }
    check_axes_apart(part, changes);
    std::ranges::copy(changes, std::back_inserter(part.configuration.changes));
    part.configuration.settings();

    const bool has_input = std::ranges::contains(part.axes, input_axis, &Axis::name);
    const toml::node* results = last(layers, "results");
    part.results = results != nullptr ? file_.texts(results) : Strings(has_input ? 1 : 0, "run");
    for (std::string& result : part.results) {
      boost::to_lower(result);
      require_one_of(result, {commands.begin(), commands.end()},
                     results != nullptr ? file_.origin(*results) : "");
    }
    if (has_input != (std::ranges::contains(part.results, "run"))) {
      throw InputError(
          "{}: \"run\" goes with a workload, program, trace or traffic, and they with it",
          file_.origin(*results));
    }
    part.results.emplace_back("cost");
    for (const toml::table* layer : layers) {
      for (const toml::node* node : items_of(layer->get("exclude"))) {
        part.exclusions.push_back(axes_.filter(part, node));
      }
      for (const toml::node* node : items_of(layer->get("quoted"))) {
        part.quotes.push_back(quote(part, file_.table(*node)));
      }
    }
    return part;
  }

  StudyFile file_;
  AxisReader axes_{file_};
  const Strings& changes_;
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
