#include "platforms/platform_file.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <boost/json.hpp>

#include "base/errors.hpp"
#include "platforms/toml_file.hpp"

namespace memgrove::platforms {
namespace {

namespace json = boost::json;

void flatten(const json::object& object, const std::string& prefix, const std::string& file,
             Assignments& into) {
  for (const auto& [name, value] : object) {
    const std::string key = prefix + boost::to_lower_copy(std::string(name));
    if (value.is_object()) {
      flatten(value.get_object(), key + '.', file, into);
    } else {
      into.push_back({key,
                      value.is_string() ? std::string(value.get_string()) : json::serialize(value),
                      file});
    }
  }
}

Assignments read_toml(const std::string& text, const std::string& file) {
  const toml::table table = parse_toml(text, file);
  Assignments assignments;
  for (const auto& [key, node] : entries_of(table)) {
    const std::string origin = origin_of(*node, file);
    assignments.push_back({key, text_of(*node, origin), origin});
  }
  return assignments;
}

Assignments read_result(std::string_view text, const std::string& file) {
  constexpr std::string_view byte_order_mark = "\uFEFF";
  text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  boost::system::error_code error;
  json::parser parser;
  const std::size_t read = parser.write(text, error);
  if (error) {
    throw InputError("{}:{}: not JSON: {}", file,
                     std::ranges::count(text.substr(0, read), '\n') + 1, error.message());
  }
  json::value result = parser.release();
  json::value* config = result.find_pointer("/config", error);
  const json::value* format = result.find_pointer("/format", error);
  if (config == nullptr || format == nullptr || !config->is_object()) {
    throw InputError("{}: expected a result, with its format and config", file);
  }
  // What to run, and which directories it may see, is for the command line to say.
  config->get_object().erase("source");
  Assignments assignments{{"format", json::serialize(*format), file}};
  flatten(config->get_object(), "", file, assignments);

  // What followed from other settings follows from them again, unless the user has edited it.
  Assignments derived;
  if (const json::value* automatic = result.find_pointer("/automatic", error);
      automatic != nullptr && automatic->is_object()) {
    flatten(automatic->get_object(), "", file, derived);
  }
  std::erase_if(assignments, [&](const Assignment& assignment) {
    return std::ranges::contains(derived, assignment);
  });
  return assignments;
}

}  // namespace

Assignment assignment_of(const std::string& text, const std::string& option) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) {
    throw InputError("{}: expected KEY=VALUE, found \"{}\"", option, text);
  }
  return {boost::to_lower_copy(boost::trim_copy(text.substr(0, equals))), text.substr(equals + 1),
          option};
}

Assignments read_platform_file(const std::filesystem::path& path) {
  const std::string text = read_text_file(path);
  Assignments assignments = boost::iequals(path.extension().string(), ".json")
                                ? read_result(text, path.string())
                                : read_toml(text, path.string());
  std::ranges::sort(assignments, {},
                    [](const Assignment& each) { return std::tie(each.key, each.origin); });
  if (const auto twice = std::ranges::adjacent_find(assignments, {}, &Assignment::key);
      twice != assignments.end()) {
    throw InputError("{}: {} is also set at {}", twice[1].origin, twice->key, twice->origin);
  }
  std::erase_if(assignments, [](const Assignment& assignment) {
    if (assignment.key == "format") {
      check_format(assignment.value, assignment.origin);
    }
    return assignment.key == "format" || assignment.key == "description";
  });
  return assignments;
}

}  // namespace memgrove::platforms
