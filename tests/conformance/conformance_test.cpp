#include "conformance/conformance.hpp"

#include <map>

#include "protection/catalogue.hpp"
#include "protection/modes/modes.hpp"
#include "support/catch.hpp"

namespace memgrove::protection {
namespace {

TEST_CASE("Every scheme conforms") {
  std::vector<std::string> names;
  for (const SchemeDefinition& scheme : scheme_catalogue()) {
    names.emplace_back(scheme.name);
  }
  const test::Faults faults = test::conformance_faults(names);
  CAPTURE(faults);
  CHECK(faults.empty());
}

TEST_CASE("A scheme whose parts cannot work together is refused when it is added") {
  CHECK_THROWS_WITH(add_scheme({.name = "elm2", .summary = ""}), ContainsSubstring("already"));
  CHECK_THROWS_WITH(add_scheme({.name = "bare", .summary = "", .tree = Tree::nonce}),
                    ContainsSubstring("needs a leaf_mode and a node_mode"));
  CHECK_THROWS_WITH(
      add_scheme({.name = "flat", .summary = "", .leaf_mode = make_sundae, .tag_is_iv = true}),
      ContainsSubstring("only a nonce tree"));
}

enum class Flaw {
  none,
  garbles,
  shows,
  skips_a_byte,
  ignores_address,
  ignores_counter,
  remembers,
  idles,
  drifts
};

// Ascon-128 with one flaw.
class FlawedMode : public Mode {
 public:
  FlawedMode(Flaw flaw, KeyStore& keys)
      : Mode("flawed", {}), sound_(make_ascon_128(keys, 0)), flaw_(flaw) {
    static Cycle made = 0;
    latency_ += flaw == Flaw::drifts ? ++made % 2 : 0;
  }

  void execute(CipherJob& job) const override {
    if (shape(job).opens()) {
      job.old_tag = pass(job, Operation::open, job.old_nonce);
    }
    if (shape(job).seals()) {
      if (job.patch != nullptr) {
        job.patch->write_into(job.plain);
        ++writes_[job.address];
      }
      job.new_tag = pass(job, Operation::seal, job.new_nonce);
    }
  }

  JobShape shape(const CipherJob& job) const override { return {job.operation, 1}; }

  void plan(CipherJob& job, const JobShape& /*shape*/, Plan& plan) const override {
    plan.decrypted = plan.stage(Plan::Track::first_stage, {Plan::data + latency_}, [this, &job] {
      if (flaw_ != Flaw::idles && flaw_ != Flaw::remembers) {
        execute(job);
      }
    });
  }

 private:
  crypto::Block pass(const CipherJob& job, Operation operation, crypto::Block nonce) const {
    const bool opens = operation == Operation::open;
    if (flaw_ == Flaw::ignores_counter || flaw_ == Flaw::remembers) {
      nonce = crypto::make_nonce(job.address, flaw_ == Flaw::remembers ? writes_[job.address] : 0);
    }
    if (flaw_ == Flaw::ignores_address) {
      std::fill_n(nonce.begin(), sizeof(Address), 0);
    }
    const std::size_t length = job.plain.size() - (flaw_ == Flaw::skips_a_byte ? 1 : 0);
    CipherJob part{.operation = operation,
                   .old_nonce = nonce,
                   .new_nonce = nonce,
                   .stored = job.stored.first(length),
                   .plain = job.plain.first(length)};
    const auto copy_from = [&](std::size_t first) {
      const auto [from, to] =
          opens ? std::pair(job.stored, job.plain) : std::pair(job.plain, job.stored);
      std::ranges::copy(from.subspan(first), to.subspan(first).begin());
    };
    if (flaw_ == Flaw::shows) {
      // It only authenticates.
      copy_from(0);
      std::vector<std::uint8_t> unused(length);
      part.operation = Operation::seal;
      part.stored = unused;
      sound_->execute(part);
      return part.new_tag;
    }
    sound_->execute(part);
    copy_from(length);
    job.plain[0] ^= flaw_ == Flaw::garbles && opens ? 1 : 0;
    return opens ? part.old_tag : part.new_tag;
  }

  std::unique_ptr<Mode> sound_;
  Flaw flaw_;
  Cycle latency_ = 10;
  mutable std::map<Address, std::uint64_t> writes_;
};

template <Flaw flaw>
std::unique_ptr<Mode> make_flawed(KeyStore& keys, std::size_t /*message_bytes*/) {
  return std::make_unique<FlawedMode>(flaw, keys);
}

TEST_CASE("Each check fails for a scheme that deserves it") {
  std::vector<std::string> names;
  const auto add = [&](const char* name, ModeFactory* leaf_mode, Tree tree = Tree::nonce) {
    add_scheme({.name = name,
                .summary = name,
                .tree = tree,
                .leaf_mode = leaf_mode,
                .node_mode = make_pxor_mac,
                .counters = tree == Tree::none ? Counters::none : Counters::plain});
    names.emplace_back(name);
  };
  add("garbles", make_flawed<Flaw::garbles>);
  add("shows", make_flawed<Flaw::shows>);
  add("skips", make_flawed<Flaw::skips_a_byte>);
  add("roams", make_flawed<Flaw::ignores_address>);
  add("stale", make_flawed<Flaw::ignores_counter>);
  add("modest", make_flawed<Flaw::remembers>, Tree::none);
  add("idles", make_flawed<Flaw::idles>);
  add("drifts", make_flawed<Flaw::drifts>);
  add("sound", make_flawed<Flaw::none>);
  // SUNDAE, in a tree that has not been told to hand it the stored tag.
  add("blind", make_sundae);

  const test::Faults faults = test::conformance_faults(names);
  CAPTURE(faults);
  const auto found = [&](std::string_view start) {
    return std::ranges::any_of(faults, [&](const auto& fault) { return fault.starts_with(start); });
  };
  CHECK(found("garbles: array: a read gave other bytes"));
  CHECK(found("shows: confidentiality: it should hide"));
  CHECK(found("skips: integrity: it should detect a flipped bit at 0x17f"));
  CHECK(found("roams: integrity: it should detect a splice"));
  CHECK(found("stale: replay: it should detect"));
  CHECK(found("stale: freshness: it should encrypt"));
  CHECK(found("modest: replay: it should not be able to detect"));
  CHECK(found("idles: plan: "));
  CHECK(found("drifts: timing: request "));
  CHECK(found("blind: array: "));
  CHECK_FALSE(found("sound"));
}

}  // namespace
}  // namespace memgrove::protection
