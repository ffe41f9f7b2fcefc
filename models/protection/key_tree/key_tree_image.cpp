#include "protection/key_tree/key_tree_image.hpp"

#include "protection/tag.hpp"

namespace memgrove::protection {

KeyTreeImage::KeyTreeImage(const Design& design, const Ciphers& ciphers)
    : TreeImage(design.layout),
      design_(design),
      ciphers_(ciphers),
      masking_(design),
      stored_leaf_(masking_.bytes(design.layout.depth()) + design.settings.leaf) {}

Random KeyTreeImage::randomness_of(unsigned level, std::uint64_t index) const {
  return {design_.seed, Stream::initial_image, std::uint64_t{level} << 56 | index};
}

crypto::Block KeyTreeImage::initial_key(unsigned level, std::uint64_t index) const {
  crypto::Block key;
  randomness_of(level, index).fill(key);
  return key;
}

crypto::Block KeyTreeImage::seal(unsigned level, std::uint64_t index, Bytes stored) {
  CipherJob job{.unit = level == design_.layout.depth() ? Unit::leaf : Unit::node,
                .operation = Operation::seal,
                .address = design_.layout.address_of(level, index),
                .stored = stored,
                .plain = plain_};
  Random random = randomness_of(level, index);
  random.fill(job.new_nonce);
  masking_.mask(level, plain_, random);
  ciphers_.execute(job);
  return job.new_tag;
}

void KeyTreeImage::initial_leaf(std::uint64_t leaf, Bytes data, Bytes trailer) {
  plain_.assign(stored_leaf_.size(), 0);
  const crypto::Block tag = seal(design_.layout.depth(), leaf, stored_leaf_);
  const std::size_t masks = stored_leaf_.size() - data.size();
  std::ranges::copy(Bytes(stored_leaf_).first(masks), trailer.begin());
  std::ranges::copy(Bytes(stored_leaf_).subspan(masks), data.begin());
  store_tag(tag, trailer.subspan(masks));
}

void KeyTreeImage::initial_node(unsigned level, std::uint64_t index, Bytes node) {
  plain_.resize(node.size());
  const std::uint64_t arity = design_.layout.arity(level);
  for (std::uint64_t child = 0; child < arity; ++child) {
    std::ranges::copy(initial_key(level + 1, index * arity + child),
                      &plain_[masking_.bytes(level) + child * node_key_bytes]);
  }
  seal(level, index, node);
}

}  // namespace memgrove::protection
