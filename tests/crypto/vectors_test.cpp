#include "cli/vectors.hpp"

#include <fmt/ranges.h>

#include <boost/json/serialize.hpp>
#include <sstream>

#include "base/errors.hpp"
#include "support.hpp"
#include "support/catch.hpp"

namespace memgrove::crypto::test {
namespace {

namespace json = boost::json;

struct Outcome {
  std::vector<json::object> emitted;
  std::string error;
};

Outcome compute(std::istream&& in, Backend backend = best_backend()) {
  Outcome outcome;
  try {
    cli::compute_vectors(in, "my.jsonl",
                         [&](const json::object& line) { outcome.emitted.push_back(line); },
                         {.backend = backend});
  } catch (const InputError& error) {
    outcome.error = error.what();
  }
  return outcome;
}

Outcome compute(const std::string& text, Backend backend = best_backend()) {
  return compute(std::istringstream(text), backend);
}

json::object example(const char* algorithm) {
  const auto vectors = read_vectors("modes.jsonl");
  return *std::ranges::find_if(vectors,
                               [&](const auto& line) { return line.at("algorithm") == algorithm; });
}

// An example with one field replaced, or removed if `value` is null.
std::string changed(const char* algorithm, const char* field, const json::value& value) {
  json::object line = example(algorithm);
  line[field] = value;
  if (value.is_null()) {
    line.erase(field);
  }
  return json::serialize(line);
}

TEST_CASE("Every mode gives the independent vectors, whatever answers the input held") {
  const auto expected = read_vectors("modes.jsonl");
  REQUIRE(expected.size() == 76);
  std::string absent;
  std::string wrong;
  for (json::object line : expected) {
    line["output"] = "";
    line["tag"] = "not hexadecimal";
    wrong += json::serialize(line) + "\n";
    line.erase("output");
    line.erase("tag");
    absent += json::serialize(line) + "\n";
  }
  for (const Backend backend : backends()) {
    for (const std::string& text : {absent, wrong}) {
      const Outcome outcome = compute(text, backend);
      CHECK(outcome.error.empty());
      REQUIRE(outcome.emitted.size() == expected.size());
      for (std::size_t i = 0; i < expected.size(); ++i) {
        CHECK(outcome.emitted[i] == expected[i]);
      }
    }
  }
}

json::object computed(const json::object& line) {
  const Outcome outcome = compute(json::serialize(line));
  REQUIRE(outcome.error.empty());
  return outcome.emitted.at(0);
}

TEST_CASE("SUNDAE gives its designers' SUNDAE-GIFT vectors") {
  int count = 0;
  for (const json::object& expected : read_vectors("primitives.jsonl")) {
    if (expected.at("algorithm") == "sundae-gift") {
      json::object line = expected;
      line["output"] = line["tag"] = "";
      CHECK(computed(line) == expected);
      ++count;
    }
  }
  CHECK(count == 23);
}

TEST_CASE("The chained modes open what they seal, at any length, and notice a change") {
  Random random(1, Stream::test);
  const auto hex = [&](std::size_t bytes) {
    return fmt::format("{:02x}", fmt::join(random_bytes(random, bytes), ""));
  };
  for (const std::string name : {"aes-lbbb", "sundae-aes", "sundae-gift", "sundae-present"}) {
    for (std::size_t bytes = 1; bytes <= 50; ++bytes) {
      const json::object given{{"algorithm", name},
                               {"key", hex(name == "sundae-present" ? 10 : 16)},
                               {name == "aes-lbbb" ? "nonce" : "unused", hex(16)},
                               {"ad", hex(random.below(70))},
                               {"input", hex(bytes)}};
      const json::object sealed = computed(given);
      json::object line = given;
      line["operation"] = "open";
      line["input"] = sealed.at("output");
      line["stored_tag"] = sealed.at("tag");
      CHECK(computed(line).at("output") == given.at("input"));
      CHECK(computed(line).at("tag") == sealed.at("tag"));
      char& digit = line["input"].as_string()[random.below(2 * bytes)];
      digit = digit == '0' ? '1' : '0';
      CHECK(computed(line).at("tag") != sealed.at("tag"));
    }
  }
}

TEST_CASE("In a tree, a nonce leads SUNDAE's associated data, and a node is associated data") {
  const std::string nonce(32, 'a');
  const std::string text(64, 'b');
  const auto tag = [](const char* algorithm, json::object line) {
    line["algorithm"] = algorithm;
    line["key"] = std::string(32, 'c');
    return computed(line).at("tag");
  };
  CHECK(tag("sundae-aes", {{"nonce", nonce}, {"input", text}}) ==
        tag("sundae-aes", {{"ad", nonce}, {"input", text}}));
  CHECK(tag("sundae-aes", {{"node", true}, {"nonce", nonce}, {"input", text}}) ==
        tag("sundae-aes", {{"ad", nonce + text}, {"input", ""}}));
  CHECK(tag("aes-lbbb", {{"node", true}, {"nonce", nonce}, {"input", text}}) ==
        tag("aes-lbbb", {{"nonce", nonce}, {"ad", text}, {"input", ""}}));
}

TEST_CASE("A vectors file may be untidy, and its other fields are kept") {
  json::object line = example("flat-ocb-m");
  line["input"] = "7BD5D47E446FCEC2A3D811736110E578";
  line["bench"] = json::array{1, "two"};
  const std::string text = json::serialize(line);
  const Outcome outcome = compute("\xef\xbb\xbf" + text + "\r\n\r\n \t\n\n" + text);
  CHECK(outcome.error.empty());
  CHECK(outcome.emitted == std::vector{line, line});
  CHECK(compute(changed("meas-v2-ae", "address", ~0ULL)).error.empty());
}

TEST_CASE("A bad vector is refused with its file, line and cause") {
  const std::string good = json::serialize(example("pxor-mac"));
  const std::vector<std::pair<std::string, std::string>> cases{
      {"version https://git-lfs.github.com/spec/v1", "a JSON object"},
      {"[1, 2]", "a JSON object"},
      {good.substr(0, 40), "a JSON object"},
      {good + std::string(1, '\0') + "x", "a JSON object"},
      {std::string(100'000, '['), "a JSON object"},
      {std::string(mib + 1, ' '), "a line of at most 1048576 bytes"},
      {"{}", "a string field \"algorithm\""},
      {changed("pxor-mac", "nonce", nullptr), "a string field \"nonce\""},
      {changed("pxor-mac", "input", 12), "a string field \"input\""},
      {changed("pxor-mac", "key", "abc"), "pairs of hexadecimal digits in \"key\""},
      {changed("pxor-mac", "input", "0x"), "pairs of hexadecimal digits in \"input\""},
      {changed("pxor-mac", "key", "abcd"), "a key of 32 bytes, found 2"},
      {changed("pxor-mac", "nonce", "00"), "a nonce of 16 bytes, found 1"},
      {changed("pxor-mac", "ad", "00"), "no \"ad\""},
      {changed("sundae-aes", "operation", "open"), "a string field \"stored_tag\""},
      {changed("sundae-aes", "node", 1), "\"node\" to be true or false"},
      {changed("sundae-aes", "node", true), "a string field \"nonce\""},
      {changed("sundae-aes", "algorithm", "sundae-present"), "a key of 10 bytes, found 16"},
      {R"({"algorithm":"sundae-aes","key":"","nonce":"","ad":"00","input":""})", "no \"ad\""},
      {R"({"algorithm":"sundae-gift","key":"","nonce":"00","input":""})", "a nonce of 0, 8, 12 or"},
      {changed("aes-lbbb", "key", "00"), "a key of 16 bytes, found 1"},
      {changed("aes-lbbb", "ad", json::string(34818, '0')), "at most 17408 bytes of associated"},
      {changed("aes-lbbb", "input", json::string(34818, '0')), "a message of 1 to 17408 bytes"},
      {changed("flat-ocb-f", "input", ""), "a message of 16 to 17408 bytes in steps of 16"},
      {changed("meas-v1-ae", "input", "00"), "a message of 8 to 17408 bytes in steps of 8"},
      {changed("sit-ae", "input", json::string(64, '0')), "a key of at least 64 bytes"},
      {changed("meas-v1-enc", "key", ""), "a key of 16 bytes, found 0"},
      {changed("meas-v2-enc", "address", nullptr), "an integer field \"address\""},
      {changed("meas-v2-enc", "address", -8), "an integer field \"address\""},
      {changed("meas-v2-enc", "address", 1e30), "an integer field \"address\""},
  };
  for (const auto& [line, cause] : cases) {
    const Outcome outcome = compute(fmt::format("{0}\n\n{1}\n{0}\n", good, line));
    CHECK_THAT(outcome.error, ContainsSubstring("my.jsonl:3: expected " + cause));
    CHECK(outcome.emitted.size() == 1);
  }
}

TEST_CASE("An empty or unreadable vectors file is refused") {
  for (const char* text : {"", "\n\r\n", "\xef\xbb\xbf"}) {
    CHECK_THAT(compute(text).error, ContainsSubstring("my.jsonl:1: expected at least one vector"));
  }
  CHECK(compute(std::ifstream(TEST_SOURCE_DIR)).error == "my.jsonl:1: expected a readable file");
}

TEST_CASE("Unknown algorithms are skipped, and named at the end") {
  const std::string good = json::serialize(example("sit-mac"));
  const auto unknown = [](const std::string& name) {
    return json::serialize(json::object{{"algorithm", name}}) + "\n";
  };
  const Outcome outcome =
      compute(good + "\n" + unknown("gcm") + unknown("gcm") + unknown("ccm") + good);
  CHECK(outcome.emitted.size() == 2);
  CHECK_THAT(outcome.error,
             ContainsSubstring(R"(my.jsonl:2: skipped the lines of "gcm" (first on line 2), )"
                               R"("ccm" (first on line 4); expected one of aes-lbbb, )"));

  std::string many;
  for (int i = 0; i < 1000; ++i) {
    many += unknown(std::to_string(i) + std::string(1000, 'x'));
  }
  const std::string error = compute(many).error;
  CHECK_THAT(error, ContainsSubstring("(first on line 16) and others"));
  CHECK(error.size() < 2000);
}

}  // namespace
}  // namespace memgrove::crypto::test
