#include "leakage/assessment.hpp"

#include <boost/json.hpp>

namespace memgrove::leakage {

namespace json = boost::json;

Assessment::Assessment(protection::CoreKind kind, const std::vector<Traces>& open_copy,
                       std::span<const Sample> typical, const std::filesystem::path& export_to)
    : round_(last_round_of(kind)),
      model_(round_ ? profile(*round_, open_copy) : LeakModel{}),
      typical_(typical.begin(), typical.end()),
      total_(empty_digest()) {
  if (!export_to.empty()) {
    export_.emplace(export_to, typical.size());
  }
}

std::uint64_t Assessment::batch_after(std::uint64_t done, std::uint64_t all) const {
  constexpr std::uint64_t fewest = 100;
  constexpr std::uint64_t most_samples = 500'000;
  const std::uint64_t most =
      std::clamp<std::uint64_t>(most_samples / typical_.size(), fewest, 5000);
  return std::min(all - done, std::clamp(done / 5 / fewest * fewest, fewest, most));
}

Assessment::Digest Assessment::empty_digest() const {
  return {{}, TTest(typical_), round_ ? std::optional(Correlation(*round_, model_)) : std::nullopt};
}

Assessment::Digest Assessment::digest(Traces traces) const {
  Digest made = empty_digest();
  made.traces = std::move(traces);
  made.t_test.add(made.traces);
  if (made.correlation) {
    made.correlation->add(made.traces);
  }
  return made;
}

void Assessment::merge(const Digest& digest) {
  total_.t_test.merge(digest.t_test);
  if (total_.correlation) {
    total_.correlation->merge(*digest.correlation);
  }
  if (export_) {
    export_->append(digest.traces);
  }
  traces_ += digest.traces.records.size();
  latest_key_ = digest.traces.records.back().key;
  if (traces_ >= noted_ + noted_ / 10) {
    note_history();
  }
}

void Assessment::note_history() {
  json::array largest;
  for (unsigned order = 1; order <= TTest::orders; ++order) {
    largest.emplace_back(total_.t_test.largest_t(order));
  }
  json::object point{{"traces", traces_},
                     {"max_t", largest},
                     {"key_traces", nullptr},
                     {"key_bytes_recovered", nullptr},
                     {"rank_bits", nullptr}};
  if (total_.correlation) {
    const Correlation::Verdict verdict = total_.correlation->judge(latest_key_);
    point["key_traces"] = total_.correlation->traces();
    point["key_bytes_recovered"] = verdict.key_bytes_recovered;
    point["rank_bits"] = verdict.rank_bits;
  }
  history_.emplace_back(std::move(point));
  noted_ = traces_;
}

json::object Assessment::result() {
  if (noted_ < traces_) {
    note_history();
  }
  json::array by_order;
  for (unsigned order = 1; order <= TTest::orders; ++order) {
    by_order.emplace_back(json::value_from(total_.t_test.t(order)));
  }
  json::object result = history_.back().as_object();
  const auto bytes = [this](std::size_t parts) { return parts * round_->part_bits / 8; };
  result["key_bytes"] = round_ ? json::value(bytes(round_->parts)) : json::value();
  result["key_bytes_modelled"] = round_ ? json::value(bytes(model_.found)) : json::value();
  result["samples"] = typical_.size();
  result["threshold"] = threshold_for(typical_.size());
  result["t"] = std::move(by_order);
  result["history"] = history_;
  return result;
}

}  // namespace memgrove::leakage
