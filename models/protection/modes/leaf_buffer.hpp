#pragma once

#include <vector>

#include "protection/hardware/wide.hpp"
#include "protection/modes/job_shape.hpp"

namespace memgrove::protection {

// The engine's buffer for one leaf, as a unit reads and writes it a block at a time. It holds the
// bytes of a write from the start, and decrypted bytes fill in around them.
class LeafBuffer {
 public:
  explicit LeafBuffer(CipherJob& job)
      : job_(job), old_(job.stored.begin(), job.stored.end()), written_(job.plain.size()) {
    if (job.patch != nullptr) {
      std::vector<std::uint8_t> ones(job.patch->data.size(), 0xff);
      Transfer{job.patch->address, ones, job.patch->enables, job.patch->phase}.write_into(written_);
      job.patch->write_into(job.plain);
    }
  }

  Wide old_ciphertext(std::size_t block) const { return block_at(old_, block); }
  Wide plaintext(std::size_t block) const { return block_at(job_.plain, block); }

  void put_decrypted(std::size_t block, Wide value) {
    const Wide written = block_at(written_, block);
    put_block(job_.plain, block, (value & ~written) | (plaintext(block) & written));
  }
  void put_encrypted(std::size_t block, Wide value) const { put_block(job_.stored, block, value); }

 private:
  CipherJob& job_;
  std::vector<std::uint8_t> old_;
  std::vector<std::uint8_t> written_;
};

}  // namespace memgrove::protection
