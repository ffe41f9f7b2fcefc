#include "leakage/trace_export.hpp"

#include <cstring>

#include "base/errors.hpp"
#include "protection/hardware/wide.hpp"

namespace memgrove::leakage {
namespace {

namespace fs = std::filesystem;

fs::path made_empty(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error || !fs::is_empty(folder, error)) {
    throw InputError("--export: cannot use {}: {}", folder.string(),
                     error ? error.message() : "it is not empty");
  }
  return folder;
}

}  // namespace

NpyFile::NpyFile(fs::path path, std::string type, std::size_t columns)
    : path_(std::move(path)),
      type_(std::move(type)),
      columns_(columns),
      file_(path_, std::ios::binary) {
  flush();
}

void NpyFile::append(std::span<const std::byte> bytes, std::size_t rows) {
  file_.write(reinterpret_cast<const char*>(bytes.data()), std::streamsize(bytes.size()));
  rows_ += rows;
}

// The header is padded to one length, so that it can be written again.
void NpyFile::flush() {
  constexpr std::string_view start("\x93NUMPY\x01\x00\x76\x00", 10);
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},{})}}", type_, rows_,
                  columns_ > 0 ? std::to_string(columns_) : "");
  file_.seekp(0) << start << fmt::format("{:117}\n", header);
  if (!file_.seekp(0, std::ios::end).flush()) {
    throw InputError("cannot write {}: {}", path_.string(), std::strerror(errno));
  }
}

TraceExport::TraceExport(const fs::path& folder, std::size_t length)
    : power_(made_empty(folder) / "traces.npy", "<i2", length),
      labels_(folder / "labels.npy", "<u2", 0),
      inputs_(folder / "inputs.npy", "|u1", sizeof(Wide)),
      outputs_(folder / "outputs.npy", "|u1", sizeof(Wide)),
      keys_(folder / "keys.npy", "|u1", sizeof(Wide)) {}

void TraceExport::append(const Traces& traces) {
  const auto add_block = [](NpyFile& file, Wide value) {
    const crypto::Block block = protection::to_block(value);
    file.append(std::as_bytes(std::span(block)), 1);
  };
  power_.append(std::as_bytes(std::span(traces.samples)), traces.records.size());
  for (const Traces::Record& record : traces.records) {
    labels_.append(std::as_bytes(std::span(&record.label, 1)), 1);
    add_block(inputs_, record.input);
    add_block(outputs_, record.seen.output);
    add_block(keys_, record.key[0]);
  }
  for (NpyFile* file : {&power_, &labels_, &inputs_, &outputs_, &keys_}) {
    file->flush();
  }
}

}  // namespace memgrove::leakage
