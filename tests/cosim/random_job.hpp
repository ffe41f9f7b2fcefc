#pragma once

#include "base/random.hpp"
#include "protection/hardware/job_copy.hpp"
#include "protection/modes/modes.hpp"

namespace memgrove::test {

inline constexpr std::size_t longest_random_message = 192;

// A job of any shape that the mode takes.
inline std::unique_ptr<protection::JobCopy> random_job(const protection::ModeDefinition& mode,
                                                       Random& random) {
  using protection::Operation;
  const bool is_meas = mode.takes == protection::ModeDefinition::Takes::address;
  const bool is_node = mode.is_chained() && (!mode.encrypts || random.below(3) == 0);
  const bool encrypts = mode.encrypts && !is_node;
  const std::size_t blocks = 1 + random.below(longest_random_message / mode.block_bytes);
  std::vector<std::uint8_t> stored(blocks * mode.block_bytes);
  random.fill(stored);
  std::vector<std::uint8_t> plain = stored;
  for (std::uint64_t changes = random.below(4) * random.below(4); changes > 0; --changes) {
    ++plain[random.below(plain.size())];
  }

  protection::CipherJob job{
      .unit = is_node ? protection::Unit::node : protection::Unit::leaf,
      .operation = static_cast<Operation>(random.below(is_meas ? 2 : (encrypts ? 3 : 4))),
      .address = random.below(1 << 20) * plain.size(),
      .stored = stored,
      .plain = plain};
  random.fill(job.old_nonce);
  job.new_nonce = job.old_nonce;
  random.fill(Bytes(job.new_nonce).last(8));
  random.fill(Bytes(job.old_tag).first(mode.tag_bytes));
  job.hurried =
      job.operation == Operation::open && encrypts && mode.tag_bytes > 0 && random.below(2) == 0;

  const std::size_t first = random.below(blocks);
  const std::size_t count = 1 + random.below(blocks - first);
  const auto bytes = [&](std::size_t of) { return std::uint32_t(of * mode.block_bytes); };
  if (job.operation == Operation::open && mode.tag_bytes == 0 && random.below(2) == 0) {
    job.window = {bytes(random.below(first + 1)), bytes(first), bytes(count)};
  }
  std::vector<std::uint8_t> written(bytes(count) - random.below(2) * random.below(16) % bytes(1));
  random.fill(written);
  const std::array<std::uint8_t, 3> enables{0xff, 0, 0xff};
  const Transfer patch{job.address + bytes(first), written,
                       random.below(4) == 0 ? ConstBytes(enables) : ConstBytes(), random.below(3)};
  if (!is_meas && encrypts && job.operation != Operation::open && random.below(4) > 0) {
    job.patch = &patch;
  }
  const bool has_associated = mode.is_chained() && encrypts && random.below(2) == 0;
  std::vector<std::uint8_t> associated(has_associated ? 1 + random.below(70) : 0);
  random.fill(associated);
  const ConstBytes associated_view = associated;
  job.associated = has_associated ? &associated_view : nullptr;
  return std::make_unique<protection::JobCopy>(job);
}

}  // namespace memgrove::test
