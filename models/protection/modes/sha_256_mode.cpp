// SHA-256 for hash trees. There is no RTL for it, so it is timed as the usual iterative core: a
// cycle for each of a chunk's 64 rounds, and one to add the result to the state.

#include "crypto/sha_256.hpp"
#include "protection/modes/modes.hpp"

namespace memgrove::protection {
namespace {

using crypto::Sha256;

constexpr Cycle chunk_cycles = 64 + 1;

class Sha256Mode : public Mode {
 public:
  Sha256Mode() : Mode("sha-256", {}) {}

  void execute(CipherJob& job) const override {
    if (shape(job).opens()) {
      job.old_tag = sha_.truncated_hash(job.stored);
    }
    if (shape(job).seals()) {
      job.new_tag = sha_.truncated_hash(job.plain);
    }
  }

  JobShape shape(const CipherJob& job) const override {
    const std::size_t padded = job.plain.size() + Sha256::padding_bytes;
    return {job.operation, static_cast<std::uint32_t>(divide_up(padded, Sha256::chunk_bytes))};
  }

  void plan(CipherJob& job, const JobShape& shape, Plan& plan) const override {
    const Cycle messages = shape.opens() && shape.seals() ? 2 : 1;
    plan.released =
        plan.stage(Plan::Track::first_stage, {Plan::data + messages * shape.blocks * chunk_cycles},
                   [this, &job] { execute(job); });
  }

 private:
  mutable Sha256 sha_;
};

}  // namespace

std::unique_ptr<Mode> make_sha_256(KeyStore& /*keys*/, std::size_t /*message_bytes*/) {
  return std::make_unique<Sha256Mode>();
}

}  // namespace memgrove::protection
