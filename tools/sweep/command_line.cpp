#include "sweep/command_line.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <map>

#include "platforms/configuration.hpp"
#include "platforms/results.hpp"
#include "terminal/fields.hpp"

namespace memgrove::sweep {
namespace {

namespace json = boost::json;
using cli::has;
using cli::text;

// The configuration that naming this device alone gives.
const json::value& defaults_with(const std::string& device) {
  static std::map<std::string, json::value> known;
  json::value& defaults = known[device];
  if (defaults.is_null()) {
    const platforms::Configuration configuration{{}, {{"memory.device", device, "the result"}}};
    defaults = platforms::result_header("", configuration.settings()).at("config");
    defaults.at("memory").at("device") = platforms::PlatformSettings().device;
  }
  return defaults;
}

void add_changes(const json::value& result, const json::value& own, const json::value& defaults,
                 const std::string& prefix, Words& words) {
  for (const auto& [name, usual] : defaults.as_object()) {
    const json::value* value = own.as_object().if_contains(name);
    if (value == nullptr || *value == usual) {
      continue;
    }
    const std::string key = prefix + std::string(name);
    if (usual.is_object()) {
      add_changes(result, *value, usual, key + '.', words);
    } else if (!has(result.at("automatic"), key)) {
      words.insert(words.end(), {"--set", key + '=' + text(*value, "")});
    }
  }
}

std::string shell_word(const std::string& word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,/=:+";
  const bool is_plain = !word.empty() && word.find_first_not_of(plain) == std::string::npos;
  return is_plain ? word : '\'' + boost::replace_all_copy(word, "'", "'\\''") + '\'';
}

}  // namespace

std::string shell_line(const Words& words) {
  std::string line;
  for (const std::string& word : words) {
    line += (line.empty() ? "" : " ") + shell_word(word);
  }
  return line;
}

void add_source(const json::value& result, Words& words) {
  if (!has(result.at("config"), "source")) {
    return;
  }
  const json::value& source = result.at_pointer("/config/source");
  words.push_back("--" + text(source, "/kind") + '=' + text(source, "/name"));
  for (const json::value& directory : source.at("directories").as_array()) {
    words.push_back("--dir=" + text(directory, ""));
  }
  if (const json::array& arguments = source.at("arguments").as_array(); !arguments.empty()) {
    words.emplace_back("--");
    for (const json::value& argument : arguments) {
      words.push_back(text(argument, ""));
    }
  }
}

std::filesystem::path working_directory(const json::value& result) {
  boost::system::error_code error;
  const json::value* first = result.find_pointer("/config/source/directories/0", error);
  return first != nullptr ? text(*first, "") : "";
}

std::string command_line_of(const json::value& result) {
  Words words{"memgrove", text(result, "/command")};
  add_changes(result, result.at("config"), defaults_with(text(result, "/config/memory/device")), "",
              words);
  add_source(result, words);
  const std::filesystem::path directory = working_directory(result);
  return (directory.is_absolute() ? shell_line({"cd", directory}) + " && " : "") +
         shell_line(words);
}

}  // namespace memgrove::sweep
