#pragma once

#include <vector>

#include "protection/ciphers.hpp"
#include "protection/nonce_tree/counter_format.hpp"

namespace memgrove::protection {

// A nonce tree's cryptography outside simulated time, for the initial image and debug access.
class Sealer {
 public:
  Sealer(const Design& design, const Ciphers& ciphers)
      : layout_(design.layout),
        ciphers_(ciphers),
        format_(design.settings),
        message_(format_.message_bytes()) {}

  // A tag is valid until the next call.
  const crypto::Block& node_tag(unsigned level, std::uint64_t index, std::uint64_t counter,
                                ConstBytes node) {
    format_.expand(node, message_);
    return run(Unit::node, Operation::seal, layout_.address_of(level, index), counter, {},
               message_);
  }

  // Opens `stored` into `plain`, or seals `plain` into `stored`, and returns the tag.
  const crypto::Block& leaf_tag(Operation operation, std::uint64_t leaf, std::uint64_t counter,
                                Bytes stored, Bytes plain, ConstBytes stored_tag = {}) {
    std::ranges::copy(stored_tag, job_.old_tag.begin());
    return run(Unit::leaf, operation, layout_.address_of(layout_.depth(), leaf), counter, stored,
               plain);
  }

 private:
  const crypto::Block& run(Unit unit, Operation operation, Address address, std::uint64_t counter,
                           Bytes stored, Bytes plain) {
    job_.unit = unit;
    job_.operation = operation;
    job_.address = address;
    (operation == Operation::open ? job_.old_nonce : job_.new_nonce) =
        crypto::make_nonce(address, counter);
    job_.stored = stored;
    job_.plain = plain;
    ciphers_.execute(job_);
    return operation == Operation::open ? job_.old_tag : job_.new_tag;
  }

  const Layout& layout_;
  const Ciphers& ciphers_;
  CounterFormat format_;
  std::vector<std::uint8_t> message_;
  CipherJob job_;
};

}  // namespace memgrove::protection
