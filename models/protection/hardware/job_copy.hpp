#pragma once

#include <vector>

#include "protection/cipher_job.hpp"

namespace memgrove::protection {

// A job with buffers of its own, which outlives the request that it came from.
class JobCopy {
 public:
  explicit JobCopy(const CipherJob& original)
      : job(original),
        stored_(original.stored.begin(), original.stored.end()),
        plain_(original.plain.begin(), original.plain.end()) {
    job.stored = stored_;
    job.plain = plain_;
    job.decrypted = job.done = {};
    if (original.patch != nullptr) {
      patch_data_.assign(original.patch->data.begin(), original.patch->data.end());
      patch_enables_.assign(original.patch->enables.begin(), original.patch->enables.end());
      patch_ = {original.patch->address, patch_data_, patch_enables_, original.patch->phase};
      job.patch = &patch_;
    }
    if (original.associated != nullptr) {
      associated_bytes_.assign(original.associated->begin(), original.associated->end());
      job.associated = &(associated_ = associated_bytes_);
    }
  }
  JobCopy(const JobCopy&) = delete;
  JobCopy& operator=(const JobCopy&) = delete;

  CipherJob job;

 private:
  std::vector<std::uint8_t> stored_;
  std::vector<std::uint8_t> plain_;
  std::vector<std::uint8_t> patch_data_;
  std::vector<std::uint8_t> patch_enables_;
  Transfer patch_;
  std::vector<std::uint8_t> associated_bytes_;
  ConstBytes associated_;
};

}  // namespace memgrove::protection
