// How a debugger reaches the plaintext of a nonce tree.

#include "protection/nonce_tree/nonce_tree.hpp"

namespace memgrove::protection {

// A node's counter, if its ancestors verify.
std::optional<std::uint64_t> NonceTree::peek_counter(unsigned level, std::uint64_t index) {
  if (level == 0) {
    return roots_[index];
  }
  const unsigned above = level - 1;
  const std::uint64_t parent = layout_.parent(level, index);
  const std::uint64_t child = layout_.position(level, index);
  if (const Node* node = nodes_.find(layout_.number_of(above, parent));
      node != nullptr && node->claimed) {
    return node->trusted.known() ? std::optional(formats_[above].value(node->bytes, child))
                                 : std::nullopt;
  }
  std::vector<std::uint8_t> node(layout_.level(above).node_bytes);
  const std::optional<std::uint64_t> counter = peek_counter(above, parent);
  if (!counter || !port_.peek(layout_.address_of(above, parent), node) ||
      !tag_matches(sealer_.node_tag(above, parent, *counter, node),
                   Bytes(node).last(design_.tag_bytes()))) {
    return std::nullopt;
  }
  return formats_[above].value(node, child);
}

bool NonceTree::debug_access(const Transfer& transfer, bool is_write) {
  last_read_.reset();
  const std::uint64_t leaf = layout_.leaf_at(transfer.address);
  const Address address = layout_.address_of(layout_.depth(), leaf);
  std::vector<std::uint8_t> stored(design_.settings.leaf);
  std::vector<std::uint8_t> plain(design_.settings.leaf);
  std::vector<std::uint8_t> tag(design_.tag_bytes());
  const std::optional<std::uint64_t> counter = peek_counter(layout_.depth(), leaf);
  if (!counter || leaves_.find(layout_.number_of(layout_.depth(), leaf)) != nullptr ||
      !port_.peek(address, stored) || !trailers_.peek(leaf, tag) ||
      !tag_matches(sealer_.leaf_tag(Operation::open, leaf, *counter, stored, plain, tag), tag)) {
    return false;
  }
  if (!is_write) {
    transfer.read_from(plain);
    return true;
  }
  transfer.write_into(plain);
  store_tag(sealer_.leaf_tag(Operation::seal, leaf, *counter, stored, plain), tag);
  return trailers_.poke(leaf, tag) && port_.poke(address, stored);
}

}  // namespace memgrove::protection
