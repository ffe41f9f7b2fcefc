#include "terminal/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>

namespace memgrove::cli {
namespace {

std::string scaled(double value, double step, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; value >= step && unit + 1 != units.end(); ++unit) {
    value /= step;
  }
  return fmt::format("{:.4g} {}", value, *unit);
}

}  // namespace

void print_table(std::FILE* to, const std::vector<Row>& rows, std::size_t left) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    const std::size_t measured = row.size() - (row.size() < widths.size() ? 1 : 0);
    for (std::size_t column = 0; column < measured; ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      line += column < left ? fmt::format("  {:<{}}", row[column], widths[column])
                            : fmt::format("  {:>{}}", row[column], widths[column]);
    }
    fmt::print(to, "{}\n", boost::trim_right_copy(line));
  }
}

std::string rough_size(double bytes) {
  return scaled(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB", "PiB"});
}

std::string rough_time(double nanoseconds) {
  return scaled(nanoseconds, 1000, {"ns", "us", "ms", "s"});
}

std::string grouped(double count) {
  return fmt::format("{}", fmt::group_digits(static_cast<std::uint64_t>(count)));
}

}  // namespace memgrove::cli
