// Table 3 of the ELM paper.
#pragma once

#include <fstream>
#include <sstream>

#include "protection/cost.hpp"
#include "support/catch.hpp"

namespace memgrove::test {

inline std::vector<std::array<std::uint64_t, 8>> elm_table() {
  std::ifstream file(TEST_SOURCE_DIR "/../protection/elm_table3.csv");
  std::vector<std::array<std::uint64_t, 8>> rows;
  for (std::string line; std::getline(file, line);) {
    if (std::isdigit(line.front()) != 0) {
      std::istringstream cells(line);
      for (std::uint64_t& cell : rows.emplace_back()) {
        (cells >> cell).ignore();
      }
    }
  }
  return rows;
}

inline void check_elm_table(const protection::EngineSettings& engine) {
  const auto table = elm_table();
  REQUIRE(table.size() == 25);
  for (const auto& row : table) {
    const auto [arity, leaf_bits, sit, incremental, elm1, elm2, sit_verify, elm_verify] = row;
    INFO("arity " << row[0] << ", leaf of " << row[1] << " bits");
    const auto of = [&](const char* scheme) {
      return protection::cost_of(
          {{.scheme = scheme, .depth = 3, .arity = row[0], .leaf = row[1] / 8}, engine, 1});
    };
    CHECK(of("elm1").update_cycles == elm1);
    CHECK(of("elm2").update_cycles == elm2);
    CHECK(of("elm1").verify_cycles == elm_verify);
    CHECK(of("elm2").verify_cycles == elm_verify);
    CHECK(of("sit").verify_cycles == sit_verify);
    CHECK(of("sit-incremental").verify_cycles == sit_verify);
    CHECK(of("sit").update_cycles == sit);
    CHECK(of("sit-incremental").update_cycles == incremental);
  }
}

}  // namespace memgrove::test
