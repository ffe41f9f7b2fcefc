#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace memgrove::cli {

using Row = std::vector<std::string>;

// Prints rows in columns, indented. The first `left` columns are aligned left and the rest right.
// The last cell of a row that is shorter than the first may overrun its column.
void print_table(std::FILE* to, const std::vector<Row>& rows, std::size_t left = SIZE_MAX);

// Rounded for reading, such as "1.25 MiB", "3.40 ms" and "12,345".
std::string rough_size(double bytes);
std::string rough_time(double nanoseconds);
std::string grouped(double count);

}  // namespace memgrove::cli
