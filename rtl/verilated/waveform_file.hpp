#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "rtl/verilated/model.hpp"
#include "rtl/verilated/waveform.hpp"

namespace memgrove::rtl {

// Blocks are Verilated for FST alone. A VCD file is converted from that when it is closed.
class WaveformFile {
 public:
  // Throws InputError if the file has another extension or cannot be written.
  explicit WaveformFile(Waveform request);
  ~WaveformFile();

  // Every model joins before the first dump, and outlives this.
  void add(Model& model) { models_.push_back(&model); }

  bool covers(Time time) const { return request_.from <= time && time <= request_.to; }
  // Does nothing unless `time` is later than that of the last dump.
  void dump(Time time);

 private:
  Waveform request_;
  std::filesystem::path fst_path_;
  std::unique_ptr<VerilatedFstC> writer_;
  std::vector<Model*> models_;
  std::optional<Time> last_dump_;
};

}  // namespace memgrove::rtl
