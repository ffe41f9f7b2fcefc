#include "sweep/plan.hpp"

#include <boost/algorithm/string/join.hpp>
#include <set>

#include "base/errors.hpp"
#include "platforms/results.hpp"
#include "sweep/files.hpp"
#include "sweep/folder.hpp"
#include "sweep/jobs.hpp"
#include "sweep/measures.hpp"

namespace memgrove::sweep {
namespace {

namespace json = boost::json;
using platforms::PlatformSettings;
using platforms::Source;

// A choice on each axis of a part.
using Combination = std::vector<const Choice*>;

std::vector<Combination> combinations(const Part& part, std::size_t room) {
  std::vector<Combination> all(1);
  for (const Axis& axis : part.axes) {
    if (all.size() * axis.choices.size() > room) {
      throw InputError("a study may have at most {} points; split it", most_points);
    }
    for (const Combination& start : std::exchange(all, {})) {
      for (const Choice& choice : axis.choices) {
        all.emplace_back(start).push_back(&choice);
      }
    }
  }
  return all;
}

bool is_of_the_engine(const platforms::Assignment& setting) {
  return (setting.key.starts_with("protection.") || setting.key.starts_with("engine.")) &&
         setting.key != "engine.max_requests";
}

// Such as "elm2", "arity 8" or "l2.size 1MiB".
std::string phrase_of(const Axis& axis, const Choice& choice) {
  if (!axis.is_parameter || axis.name == "protection.scheme") {
    return choice.label;
  }
  if (axis.name == "engine.metadata_cache") {
    return choice.label + " cache";
  }
  const std::size_t start = is_of_the_engine(choice.settings.front()) ? axis.name.find('.') + 1 : 0;
  return axis.name.substr(start) + ' ' + choice.label;
}

// The same machine, with nothing left of its protection but the size.
PlatformSettings unprotected(PlatformSettings given, const PlatformSettings& resolved) {
  given.protection = {};
  given.protection.scheme = "none";
  given.protection.size = resolved.protection.size;
  given.engine = {};
  given.engine.max_requests = resolved.engine.max_requests;
  return given;
}

class Planner {
 public:
  explicit Planner(Plan& plan) : plan_(plan) {}

  void add(const Part& part) {
    members_.assign(part.quotes.size(), {});
    for (const Combination& combination : combinations(part, most_points - combinations_)) {
      add(part, combination);
      ++combinations_;
    }
    for (std::size_t quote = 0; quote < part.quotes.size(); ++quote) {
      add(part.quotes[quote], members_[quote]);
    }
  }

  void finish() {
    points_.insert(points_.end(), baselines_.begin(), baselines_.end());
    plan_.manifest["excluded"] = excluded_;
    plan_.manifest["points"] = std::move(points_);
    plan_.manifest["jobs"] = jobs_.in_order();
    plan_.configurations = std::move(jobs_.configurations);
    plan_.manifest["quoted"] = std::move(quoted_);
  }

 private:
  struct Members {
    json::array points;
    json::array over;
  };

  static json::object describe(const Part& part, const Combination& combination, bool is_baseline) {
    json::object labels;
    std::vector<std::string> phrases;
    for (std::size_t number = 0; number < combination.size(); ++number) {
      const Axis& axis = part.axes[number];
      const Choice& choice = *combination[number];
      if (is_baseline && names_design(axis.name) &&
          std::ranges::all_of(choice.settings, is_of_the_engine)) {
        continue;
      }
      labels[axis.name] = choice.label;
      if (names_design(axis.name)) {
        phrases.push_back(phrase_of(axis, choice));
      }
    }
    if (is_baseline) {
      phrases.insert(phrases.begin(), "unprotected");
    }
    return {{"part", part.name},
            {"design", phrases.empty() ? "as set" : boost::join(phrases, ", ")},
            {"baseline", is_baseline},
            {"quoted", !part.quotes.empty()},
            {"axes", labels}};
  }

  void add(const Part& part, const Combination& combination) {
    json::object point = describe(part, combination, false);
    platforms::Configuration configuration = part.configuration;
    const Source* source = nullptr;
    for (const Choice* choice : combination) {
      std::ranges::copy(choice->settings, std::back_inserter(configuration.changes));
      source = choice->source ? &*choice->source : source;
    }

    // A value that no design can take is the user's slip. A combination that is refused is not.
    std::optional<PlatformSettings> given;
    PlatformSettings resolved = part.configuration.settings();
    const char* verdict = "invalid";
    try {
      resolved = *(given = configuration.settings());
      if (source != nullptr) {
        jobs_.inputs_of(*source);
      }
      verdict = "skipped";
      resolved.resolve();
    } catch (const InputError& error) {
      point[verdict] = error.what();
    }

    const Parameters parameters = resolved.parameters();
    const auto matches = [&](const Filter& filter) {
      return std::ranges::all_of(filter, [&](const auto& condition) {
        const auto& [key, values] = condition;
        const auto axis = std::ranges::find(part.axes, key, &Axis::name);
        const bool is_axis = axis != part.axes.end();
        return (is_axis &&
                std::ranges::contains(values, combination[axis - part.axes.begin()]->label)) ||
               (given && (!is_axis || axis->is_parameter) &&
                std::ranges::contains(values, parameters.at(key).text()));
      });
    };
    if (std::ranges::any_of(part.exclusions, matches)) {
      ++excluded_;
      return;
    }
    for (std::size_t number = 0; number < part.quotes.size(); ++number) {
      const Quote& quote = part.quotes[number];
      if (matches(quote.where)) {
        members_[number].points.emplace_back(points_.size());
      }
      if (quote.over && matches(*quote.over)) {
        members_[number].over.emplace_back(points_.size());
      }
    }
    if (!point.contains(verdict)) {
      point["jobs"] = jobs_of(part, combination, *given, resolved, source);
    }
    if (source != nullptr) {
      point["source"] = source->name;
    }
    points_.emplace_back(std::move(point));
  }

  json::object jobs_of(const Part& part, const Combination& combination,
                       const PlatformSettings& given, const PlatformSettings& resolved,
                       const Source* source) {
    const PlatformSettings bare = unprotected(given, resolved);
    const bool is_bare = resolved.protection.scheme == "none";
    json::object jobs;
    for (const std::string& command : part.results) {
      if (!is_bare || command != "leak") {
        jobs[command] = jobs_.add(command, is_bare && command == "run" ? bare : given, source);
      }
    }
    if (source == nullptr) {
      return jobs;
    }
    const std::string baseline = jobs_.add("run", bare, source);
    jobs["baseline"] = baseline;
    if (baselines_added_.insert(baseline).second) {
      json::object point = describe(part, combination, true);
      point["source"] = source->name;
      point["jobs"] = {
          {"run", baseline}, {"baseline", baseline}, {"cost", jobs_.add("cost", bare, source)}};
      baselines_.emplace_back(std::move(point));
    }
    return jobs;
  }

  void add(const Quote& quote, const Members& members) {
    const bool is_missing = !quote.words.at("missing").empty();
    const std::size_t count = members.points.size();
    const std::size_t expected = quote.words.at("take").empty() ? count : 1;
    if (!is_missing && (count == 0 || (!quote.values.empty() && quote.values.size() != expected) ||
                        (quote.over && members.over.size() != count))) {
      throw InputError("{}: there are {} values for {} points{}", quote.origin, quote.values.size(),
                       count, quote.over ? fmt::format(" over {}", members.over.size()) : "");
    }
    json::array values;
    for (const double value : quote.values) {
      values.push_back(json_of(value));
    }
    values.resize(expected);
    json::object entry{{"scale", quote.scale},
                       {"values", values},
                       {"points", is_missing ? json::array() : members.points},
                       {"over", members.over}};
    for (const auto& [key, word] : quote.words) {
      entry[key] = word;
    }
    quoted_.emplace_back(std::move(entry));
  }

  Plan& plan_;
  Jobs jobs_;
  std::set<std::string> baselines_added_;
  std::vector<Members> members_;  // Of each quote in the current part.
  json::array points_;
  json::array baselines_;
  json::array quoted_;
  std::size_t combinations_ = 0;
  std::size_t excluded_ = 0;
};

}  // namespace

Plan::Plan(const Study& study) {
  json::object requirements;
  for (const platforms::Assignment& requirement : study.requirements) {
    requirements[requirement.key] = requirement.value;
  }
  manifest = {{"format", folder_format},
              {"command", "sweep"},
              {"version", platforms::version()},
              {"build", build_digest()},
              {"name", study.name},
              {"description", study.description},
              {"study", study.text},
              {"time_limit", format_quantity(study.time_limit, Dimension::duration)},
              {"require", requirements}};
  Planner planner(*this);
  for (const Part& part : study.parts) {
    planner.add(part);
  }
  planner.finish();
}

}  // namespace memgrove::sweep
