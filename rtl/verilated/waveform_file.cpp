#include "rtl/verilated/waveform_file.hpp"

#include <gtkwave/fstapi.h>
#include <verilated_fst_c.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "base/errors.hpp"

namespace memgrove::rtl {
namespace {

bool opens(const std::filesystem::path& fst) {
  auto* reader = std::filesystem::is_regular_file(fst) ? fstReaderOpen(fst.c_str()) : nullptr;
  fstReaderClose(reader);
  return reader != nullptr;
}

bool convert_to_vcd(const std::filesystem::path& fst, const std::filesystem::path& vcd) {
  auto* reader = fstReaderOpen(fst.c_str());
  if (reader == nullptr) {
    return false;
  }
  bool converted = false;
  if (std::FILE* output = std::fopen(vcd.c_str(), "w")) {
    converted = fstReaderProcessHier(reader, output) != 0;
    // Writing the header has deselected every signal.
    fstReaderSetFacProcessMaskAll(reader);
    converted = converted && fstReaderIterBlocks(reader, nullptr, nullptr, output) != 0;
    converted = converted && std::ferror(output) == 0;
    converted = std::fclose(output) == 0 && converted;
  }
  fstReaderClose(reader);
  return converted;
}

}  // namespace

WaveformFile::WaveformFile(Waveform request)
    : request_(std::move(request)),
      fst_path_(request_.path),
      writer_(std::make_unique<VerilatedFstC>()) {
  writer_->set_time_resolution("1ps");
  if (request_.path.extension() == ".vcd") {
    fst_path_ += ".tmp";
  } else if (request_.path.extension() != ".fst") {
    throw InputError("the waveform file {} must end in .fst or .vcd", request_.path.string());
  }
  if (!std::ofstream(request_.path) || !std::ofstream(fst_path_)) {
    throw InputError("cannot write {}: {}", request_.path.string(), std::strerror(errno));
  }
}

WaveformFile::~WaveformFile() {
  // A window in which nothing ran still leaves a file that opens.
  if (!last_dump_) {
    dump(request_.from);
  }
  writer_->close();
  // The writer reports no errors, so the file is read back.
  const bool converts = fst_path_ != request_.path;
  if (!(converts ? convert_to_vcd(fst_path_, request_.path) : opens(fst_path_))) {
    request_.failed(request_.path);
  }
  if (converts) {
    std::remove(fst_path_.c_str());
  }
}

void WaveformFile::dump(Time time) {
  if (!last_dump_) {
    // Later Verilators connect the whole context at the first call, so all must exist by then.
    for (Model* model : models_) {
      model->trace(*writer_);
    }
    writer_->open(fst_path_.c_str());
  } else if (time <= *last_dump_) {
    return;
  }
  writer_->dump(time);
  last_dump_ = time;
}

}  // namespace memgrove::rtl
