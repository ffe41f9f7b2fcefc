#pragma once

#include <map>
#include <vector>

#include "base/transfer.hpp"
#include "protection/cipher_job.hpp"
#include "protection/design.hpp"

namespace memgrove::probes {

// Counts the times that a nonce shows on the bus with a second message. It learns what was sealed
// under each nonce from the cipher jobs, and tells messages apart by their tags. A result that a
// power cut destroys before it reaches the bus does no harm, and does not count.
class NonceMonitor {
 public:
  explicit NonceMonitor(const protection::Design& design) : design_(design) {}

  void job_ended(const protection::CipherJob& job);
  void written(const Transfer& write);

  // What memory is found to hold counts too, until it may have been torn.
  void cut_power() { memory_is_sound_ = false; }
  // For a new machine, with new keys.
  void renew();

  std::uint64_t reused = 0;

 private:
  struct Sealed {
    crypto::Block nonce;
    crypto::Block tag;
    // A leaf's ciphertext, or a node's tag, and where it goes.
    Address address;
    std::vector<std::uint8_t> output;
  };

  crypto::Block truncated(crypto::Block tag) const;

  const protection::Design& design_;
  bool memory_is_sound_ = true;
  // By each line of their output.
  std::multimap<std::uint64_t, Sealed> unseen_;
  std::map<crypto::Block, crypto::Block> tags_;
};

}  // namespace memgrove::probes
