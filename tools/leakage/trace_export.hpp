#pragma once

#include <filesystem>
#include <fstream>

#include "leakage/traces.hpp"

namespace memgrove::leakage {

// An array in NumPy's format 1.0, written a row at a time. Throws InputError if writing fails.
class NpyFile {
 public:
  // `type` is NumPy's, such as "<i2". With no `columns`, the array has one dimension.
  NpyFile(std::filesystem::path path, std::string type, std::size_t columns);

  void append(std::span<const std::byte> bytes, std::size_t rows);
  // Makes the file whole, with the rows so far.
  void flush();

 private:
  std::filesystem::path path_;
  std::string type_;
  std::size_t columns_;
  std::size_t rows_ = 0;
  std::ofstream file_;
};

// Traces and their metadata, as a folder of .npy files that docs/leakage.md describes.
class TraceExport {
 public:
  // Throws InputError rather than replace anything.
  TraceExport(const std::filesystem::path& folder, std::size_t length);

  void append(const Traces& traces);

 private:
  NpyFile power_;
  NpyFile labels_;
  NpyFile inputs_;
  NpyFile outputs_;
  NpyFile keys_;
};

}  // namespace memgrove::leakage
