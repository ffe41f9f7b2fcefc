#include "leakage/key_audit.hpp"

#include <boost/json.hpp>
#include <map>
#include <set>

#include "leakage/tapped_core.hpp"
#include "protection/hardware/datapath.hpp"
#include "protection/scheme.hpp"

namespace memgrove::leakage {
namespace {

namespace json = boost::json;
using namespace protection;

constexpr std::array<std::uint64_t, 3> checkpoints{100, 200, 400};
constexpr std::uint64_t leaves_used = 64;

enum class Attacker { passive, tampering, restarting, restarting_against_a_flag };

// The scheme with no cache and no time, so that every request opens its whole path. Each job is
// played on the twins, whose calls are counted.
class AuditedEngine : public Port {
 public:
  explicit AuditedEngine(const Design& design)
      : design_(design.settings, {.metadata_cache = 0}, design.seed),
        ciphers_(design_),
        scheme_(make_scheme(design_, ciphers_, *this)),
        random_(design.seed, Stream::leakage) {}

  std::uint64_t most_inputs() const { return most_inputs_; }

  void serve_request(Attacker attacker) {
    const Layout& layout = design_.layout;
    const bool restarts = attacker >= Attacker::restarting;
    const std::uint64_t leaf =
        restarts ? 0 : random_.below(std::min(leaves_used, layout.leaves().nodes));
    if (attacker != Attacker::passive) {
      const auto level = static_cast<unsigned>(restarts ? 0 : random_.below(layout.depth() + 1));
      garbled_ = {layout.address_of(level, layout.ancestor(leaf, layout.depth() - level)),
                  layout.level(level).slot_bytes};
    }
    std::array<std::uint8_t, line_bytes> line{};
    random_.fill(line);
    const Transfer transfer{layout.address_of(layout.depth(), leaf), line};
    try {
      const bool writes = !restarts && random_.below(2) == 0;
      (writes ? scheme_->write(transfer, 0) : scheme_->read(transfer, 0, nullptr)).result();
      scheme_->tidy(0).result();
    } catch (const Failure& failure) {
      if (failure.kind != Failure::Kind::integrity) {
        throw;
      }
      // The power goes before the scheme can respond. A flag makes it respond when it returns.
      if (restarts) {
        scheme_->lose_power();
      }
      if (attacker != Attacker::restarting) {
        scheme_->repair(failure, 0).result();
      }
    }
  }

  void read(Traffic /*kind*/, Address address, Bytes data, Time at, Completion& arrived) override {
    if (address - garbled_.first < garbled_.second) {
      random_.fill(data);
    } else {
      peek(address, data);
    }
    arrived.include(at);
  }

  void write(Traffic /*kind*/, Address address, ConstBytes data, Time at,
             Completion& accepted) override {
    poke(address, data);
    accepted.include(at);
  }

  void submit(CipherJob& job) override {
    const Mode& mode = ciphers_.mode(job.unit);
    const UnitDesign unit(mode, design_.engine);
    UnitParts parts(unit);
    for (const Role role : {Role::cipher, Role::inverse}) {
      if (auto& core = parts.cores[static_cast<std::size_t>(role)]) {
        core = std::make_unique<TappedCore>(std::move(core),
                                            std::bind_front(&AuditedEngine::count, this));
      }
    }
    Datapath datapath(unit, std::move(parts));
    const auto flight = std::make_shared<Flight>(job, mode.shape(job));
    datapath.enqueue(flight);
    datapath.run_until(*flight, &Flight::finished);
    mode.execute(job);
  }

  bool peek(Address address, Bytes data) override {
    Transfer{address, data}.for_each_block(
        line_bytes, [this](const Transfer& part) { part.read_from(line_at(part.address)); });
    return true;
  }

  bool poke(Address address, ConstBytes data) override {
    std::vector<std::uint8_t> copy(data.begin(), data.end());
    Transfer{address, copy}.for_each_block(
        line_bytes, [this](const Transfer& part) { part.write_into(line_at(part.address)); });
    return true;
  }

 private:
  Bytes line_at(Address address) {
    const auto [line, is_new] = lines_.try_emplace(address / line_bytes);
    if (is_new) {
      const InitialImage::Piece piece = scheme_->piece_at(address);
      std::copy_n(&piece.bytes[line->first * line_bytes - piece.address], line_bytes,
                  line->second.begin());
    }
    return line->second;
  }

  void count(const CoreInput& input, const CoreData& output) {
    auto& inputs = inputs_[input.key[0]];
    inputs.emplace(input.decrypt ? output[0] : input.data[0], input.tweak);
    most_inputs_ = std::max<std::uint64_t>(most_inputs_, inputs.size());
  }

  Design design_;
  Ciphers ciphers_;
  std::unique_ptr<Scheme> scheme_;
  Random random_;
  std::map<std::uint64_t, std::array<std::uint8_t, line_bytes>> lines_;
  // The address and length of what the attacker replaces with new noise in every read.
  std::pair<Address, std::uint64_t> garbled_{};
  std::map<Wide, std::set<std::pair<Wide, std::uint64_t>>> inputs_;
  std::uint64_t most_inputs_ = 0;
};

json::array audit(const Design& design, Attacker attacker) {
  AuditedEngine engine(design);
  json::array counts;
  std::uint64_t requests = 0;
  for (const std::uint64_t checkpoint : checkpoints) {
    for (; requests < checkpoint; ++requests) {
      engine.serve_request(attacker);
    }
    counts.emplace_back(engine.most_inputs());
  }
  return counts;
}

// A key sees what was sealed under it. Tampering adds the read that fails, and the write that then
// opens the node to re-key it. A sponge gives each block a key of its own.
std::pair<std::uint64_t, std::uint64_t> bounds_of(const Design& design) {
  if (!Ciphers(design).mode(Unit::node).has_random_access()) {
    return {1, 3};
  }
  std::uint64_t masks = 0;
  for (unsigned level = 0; level < design.layout.depth(); ++level) {
    masks = std::max(masks, design.mask_bytes(level) / crypto::word_bytes);
  }
  const std::uint64_t key = node_key_bytes / crypto::word_bytes;
  const std::uint64_t node = masks + *design.settings.arity * key;
  return {node, node + (masks + key) + node};
}

}  // namespace

json::object audit_keys(const Design& design) {
  json::object result{{"requests", json::value_from(checkpoints)},
                      {"passive", audit(design, Attacker::passive)}};
  if (design.response() == Response::rekey) {
    const auto [passive, tampering] = bounds_of(design);
    result.insert({{"tampering", audit(design, Attacker::tampering)},
                   {"restarts", audit(design, Attacker::restarting)},
                   {"restarts_with_flag", audit(design, Attacker::restarting_against_a_flag)},
                   {"bound", passive},
                   {"bound_with_tampering", tampering}});
  }
  return result;
}

}  // namespace memgrove::leakage
