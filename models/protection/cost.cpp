#include "protection/cost.hpp"

#include <vector>

#include "protection/cipher_units.hpp"
#include "protection/recovery/recovery_cost.hpp"

namespace memgrove::protection {
namespace {

// An idle engine for one request. Its memory is the initial image, and answers at once.
struct Bench : Port {
  explicit Bench(const Design& design)
      : ciphers(design), units(design, ciphers), scheme(make_scheme(design, ciphers, *this)) {}

  void read(Traffic /*kind*/, Address address, Bytes data, Time at, Completion& arrived) override {
    const InitialImage::Piece piece = scheme->piece_at(address);
    std::ranges::copy(piece.bytes.subspan(address - piece.address, data.size()), data.begin());
    arrived.include(at);
  }
  void write(Traffic /*kind*/, Address /*address*/, ConstBytes /*data*/, Time at,
             Completion& accepted) override {
    accepted.include(at);
  }
  void submit(CipherJob& job) override { units.complete(job); }
  bool peek(Address /*address*/, Bytes /*data*/) override { return false; }
  bool poke(Address /*address*/, ConstBytes /*data*/) override { return false; }

  Ciphers ciphers;
  CipherUnits units;
  std::unique_ptr<Scheme> scheme;
};

}  // namespace

Cost cost_of(const Design& design) {
  ProtectionSettings settings = design.settings;
  settings.update = Update::eager;
  settings.initial = Initial::fresh;
  EngineSettings engine = design.engine;
  engine.method = Method::real;
  engine.metadata_cache = 0;
  engine.log_line_time = 0;
  const Design cold(settings, engine, design.seed);
  engine.clock = gigahertz;  // So that a cycle is a nanosecond.
  engine.clocks = Clocks::one;
  const Design counted(settings, engine, design.seed);

  // The last leaf, because MEAS-v1 takes longest to reach the last key of a node.
  const std::uint64_t leaf_bytes = cold.layout.leaves().node_bytes;
  std::vector<std::uint8_t> data(leaf_bytes);
  const auto time = [&](const Design& clocked, bool is_write, std::uint64_t bytes) {
    Bench bench(clocked);
    const Transfer transfer{cold.layout.data_bytes() - leaf_bytes, Bytes(data).first(bytes)};
    const Task<Outcome> task =
        is_write ? bench.scheme->write(transfer, 0) : bench.scheme->read(transfer, 0, nullptr);
    return task.result().done;
  };

  const Bench bench(cold);
  const Storage storage = bench.scheme->storage();
  return {.verify_cycles = time(counted, false, leaf_bytes) / nanosecond,
          .update_cycles = time(counted, true, leaf_bytes) / nanosecond,
          .line_update_cycles = time(counted, true, line_bytes) / nanosecond,
          .verify_time = time(cold, false, leaf_bytes),
          .update_time = time(cold, true, leaf_bytes),
          .line_update_time = time(cold, true, line_bytes),
          .metadata_bytes = design.layout.total_bytes() - design.layout.data_bytes(),
          .metadata_bytes_packed = divide_up(storage.packed_metadata_bits, 8),
          .key_bits = bench.ciphers.key_bits(),
          .root_bits = storage.root_bits,
          .recovery_bits = recovery_bits(design)};
}

}  // namespace memgrove::protection
