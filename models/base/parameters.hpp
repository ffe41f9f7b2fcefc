#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/quantity.hpp"

namespace memgrove {

// The numbers that a parameter accepts.
struct Range {
  Dimension dimension = Dimension::count;
  std::uint64_t least = 0;
  std::uint64_t most = 0;
  std::string_view unit;
  std::uint64_t multiple = 1;
  bool power_of_two = false;

  static Range count(std::uint64_t least, std::uint64_t most, std::string_view unit = "") {
    return {Dimension::count, least, most, unit};
  }
  static Range size(std::uint64_t least, std::uint64_t most) {
    return {Dimension::size, least, most, "bytes"};
  }
  static Range duration(std::uint64_t least, std::uint64_t most) {
    return {Dimension::duration, least, most, "time"};
  }
  static Range frequency(std::uint64_t least, std::uint64_t most) {
    return {Dimension::frequency, least, most, "frequency"};
  }
  Range powers_of_two() const { return {dimension, least, most, unit, multiple, true}; }
  Range multiples_of(std::uint64_t step) const { return {dimension, least, most, unit, step}; }
};

// A named field of some settings struct.
struct Parameter {
  using Value = std::variant<std::uint64_t, std::string>;

  std::string key;
  std::string range;
  std::string unit;
  std::string meaning;
  std::function<void(std::string_view)> set;
  std::function<std::string()> text;
  // As a result file records it: a number where that loses nothing, and otherwise the text.
  std::function<Value()> value;
};

// Gives settings their names. A settings struct holds the defaults as member initialisers and
// declares each field here once; parsing, checking, help and result files all follow from that.
// The declared fields must outlive this object.
class Parameters {
 public:
  void declare(std::string key, std::uint64_t& field, Range range, std::string meaning);
  // An empty field reads "auto": the model works it out from other settings.
  void declare(std::string key, std::optional<std::uint64_t>& field, Range range,
               std::string meaning);
  // One number, or several between commas.
  void declare(std::string key, std::vector<std::uint64_t>& field, Range range,
               std::string meaning);
  void declare(std::string key, std::string& field, const std::vector<std::string>& names,
               std::string meaning);

  // One of the names, or several between commas.
  void declare(std::string key, std::vector<std::string>& field,
               const std::vector<std::string>& names, std::string meaning);

  // `names` follow the order of the enumerators.
  template <typename Enum>
    requires std::is_enum_v<Enum>
  void declare(std::string key, Enum& field, std::vector<std::string> names, std::string meaning) {
    declare_choice(
        std::move(key), std::move(names), std::move(meaning),
        [&field](std::size_t index) { field = static_cast<Enum>(index); },
        [&field] { return static_cast<std::size_t>(field); });
  }

  // Throws InputError for an unknown key, with the nearest known one, or for a bad value.
  void set(std::string_view key, std::string_view text) const;

  const Parameter& at(std::string_view key) const;
  const std::vector<Parameter>& all() const { return parameters_; }

 private:
  void declare_choice(std::string key, std::vector<std::string> names, std::string meaning,
                      std::function<void(std::size_t)> choose, std::function<std::size_t()> chosen);

  std::vector<Parameter> parameters_;
};

// For a number that is no field of any settings. Throws InputError, which starts with `name`.
std::uint64_t parse_in_range(const std::string& name, std::string_view text, Range range);

// The name that needs the fewest edits to become `word`. `names` is not empty.
std::string nearest_name(std::string_view word, const std::vector<std::string>& names);

}  // namespace memgrove
