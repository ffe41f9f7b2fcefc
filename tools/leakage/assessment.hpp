#pragma once

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>

#include "leakage/correlation.hpp"
#include "leakage/t_test.hpp"
#include "leakage/trace_export.hpp"
#include "platforms/leak_settings.hpp"

namespace memgrove::leakage {

inline constexpr platforms::LeakSettings open_copy_settings{
    .noise = 0,
    .classes = platforms::LeakSettings::Classes::random_random,
    .randomness = rtl::Randomness::zero};

// What a campaign needs from the program that runs it.
struct Supervision {
  unsigned threads = 1;
  // Where to export the traces, if anywhere.
  std::filesystem::path export_to{};
  // Hears of the traces so far. Returning false ends the campaign with those.
  std::function<bool(std::uint64_t)> progress = [](std::uint64_t) { return true; };
};

// Both analyses of one campaign. Traces come in batches, which any thread may digest, and which are
// then merged in order.
class Assessment {
 public:
  struct Digest {
    Traces traces;
    TTest t_test;
    std::optional<Correlation> correlation;
  };

  // `open_copy` is for `profile`.
  Assessment(protection::CoreKind kind, const std::vector<Traces>& open_copy,
             std::span<const Sample> typical, const std::filesystem::path& export_to);
  Assessment(const Assessment&) = delete;
  Assessment& operator=(const Assessment&) = delete;

  // The size of the batch that follows so many traces, of `all`. Batches start small, so that the
  // history shows early leaks, and never take much memory.
  std::uint64_t batch_after(std::uint64_t done, std::uint64_t all) const;

  Digest digest(Traces traces) const;
  void merge(const Digest& digest);

  std::uint64_t traces() const { return traces_; }
  boost::json::object result();

 private:
  Digest empty_digest() const;
  void note_history();

  std::optional<LastRound> round_;
  LeakModel model_;
  std::vector<Sample> typical_;
  Digest total_;
  std::optional<TraceExport> export_;
  std::uint64_t traces_ = 0;
  std::uint64_t noted_ = 0;
  protection::CoreKey latest_key_{};
  boost::json::array history_;
};

}  // namespace memgrove::leakage
