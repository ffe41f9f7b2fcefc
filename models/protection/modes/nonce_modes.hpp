// What the nonce-based modes have in common. A subclass adds the plan.
#pragma once

#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include "protection/modes/mode.hpp"

namespace memgrove::protection {

inline constexpr std::size_t aes_block_bytes = 16;

// Authenticated encryption of leaves, over a cipher with `encrypt` and `decrypt`.
template <typename Cipher>
class AeMode : public Mode {
 public:
  AeMode(std::string_view mode_name, Cores used, ConstBytes drawn, Cipher cipher)
      : Mode(mode_name, used, drawn), cipher_(std::move(cipher)) {}

  void execute(CipherJob& job) const override {
    if (job.operation == Operation::open || job.operation == Operation::reseal) {
      job.old_tag = cipher_.decrypt(job.old_nonce, job.stored, job.plain);
    }
    if (job.operation != Operation::open) {
      job.apply_patch();
      job.new_tag = cipher_.encrypt(job.new_nonce, job.plain, job.stored);
    }
  }

  JobShape shape(const CipherJob& job) const override {
    JobShape result{job.operation, static_cast<std::uint32_t>(job.plain.size() / aes_block_bytes)};
    if (job.patch != nullptr && job.patch->enables.empty()) {
      const std::uint64_t offset = job.patch->address - job.address;
      const std::uint64_t end = (offset + job.patch->data.size()) / aes_block_bytes;
      result.first_changed = divide_up(offset, aes_block_bytes);
      result.changed = end - std::min<std::uint64_t>(end, result.first_changed);
    }
    return result;
  }

 private:
  Cipher cipher_;
};

// The shape of a job that hashes `stored`, `plain` or their difference.
template <std::size_t block_bytes>
JobShape shape_of_messages(const CipherJob& job) {
  const Bytes message = job.operation == Operation::seal ? job.plain : job.stored;
  JobShape shape{job.operation, static_cast<std::uint32_t>(message.size() / block_bytes)};
  if (job.operation == Operation::reseal || job.operation == Operation::update) {
    for (std::size_t at = 0; at < message.size(); at += block_bytes) {
      shape.changed += std::memcmp(&job.stored[at], &job.plain[at], block_bytes) != 0 ? 1 : 0;
    }
  }
  return shape;
}

// The blocks that differ. Since a unit has no job without a block, it gets the first if none does.
template <std::size_t block_bytes>
std::vector<std::size_t> changed_blocks(const CipherJob& job) {
  std::vector<std::size_t> changed;
  for (std::size_t at = 0; at < job.plain.size(); at += block_bytes) {
    if (std::memcmp(&job.stored[at], &job.plain[at], block_bytes) != 0) {
      changed.push_back(at / block_bytes);
    }
  }
  return changed.empty() ? std::vector<std::size_t>{0} : changed;
}

// The blocks that a PXOR unit is given: all of them or, for an update, those that differ.
inline std::vector<std::size_t> visited_blocks(const CipherJob& job, const JobShape& shape) {
  if (shape.operation == Operation::update) {
    return changed_blocks<aes_block_bytes>(job);
  }
  std::vector<std::size_t> all(shape.blocks);
  std::ranges::iota(all, 0);
  return all;
}

// Authentication of tree nodes, over a MAC with `tag`, `verify_and_update` and `update`.
template <typename Mac>
class MacMode : public Mode {
 public:
  MacMode(std::string_view mode_name, Cores used, ConstBytes drawn, Mac mac)
      : Mode(mode_name, used, drawn), mac_(std::move(mac)) {}

  void execute(CipherJob& job) const override {
    switch (job.operation) {
      case Operation::open:
        job.old_tag = mac_.tag(job.old_nonce, job.stored);
        break;
      case Operation::seal:
        job.new_tag = mac_.tag(job.new_nonce, job.plain);
        break;
      case Operation::reseal: {
        const auto tags =
            mac_.verify_and_update(job.old_nonce, job.stored, job.new_nonce, job.plain);
        job.old_tag = tags.old_tag;
        job.new_tag = tags.new_tag;
        break;
      }
      case Operation::update:
        job.new_tag = mac_.update(job.old_nonce, job.stored, job.old_tag, job.new_nonce, job.plain);
        break;
    }
  }

 private:
  Mac mac_;
};

}  // namespace memgrove::protection
