// What a serial tree computes outside simulated time: its initial image, and debug access.

#include "protection/serial_tree/serial_tree.hpp"
#include "protection/tag.hpp"

namespace memgrove::protection {

SerialTree::Image::Image(const Design& design, const Ciphers& ciphers, const Links& links)
    : TreeImage(design.layout),
      layout_(design.layout),
      ciphers_(ciphers),
      links_(links),
      links_by_level_(layout_.depth() + 1) {
  for (unsigned level = layout_.depth() + 1; level-- > 0;) {
    if (!links_.is_sealed(level)) {
      links_by_level_[level].hash = seal(level, 0, fill(level));
    }
  }
}

Links::View SerialTree::Image::fill(unsigned level) {
  buffer_.assign(links_.buffer_bytes(level), 0);
  const Links::View block = links_.view(level, buffer_);
  if (level < layout_.depth() && !links_.is_sealed(level + 1)) {
    for (std::uint64_t child = 0; child < layout_.arity(level); ++child) {
      links_.put_hash(block.plain, level + 1, child, links_by_level_[level + 1].hash);
    }
  }
  return block;
}

crypto::Block SerialTree::Image::seal(unsigned level, std::uint64_t index,
                                      const Links::View& block) const {
  CipherJob job = links_.job_for(Operation::seal, level, index, {}, block);
  ciphers_.execute(job);
  return job.new_tag;
}

void SerialTree::Image::initial_leaf(std::uint64_t leaf, Bytes data, Bytes trailer) {
  const Links::View block = fill(layout_.depth());
  if (links_.is_sealed(layout_.depth())) {
    store_tag(seal(layout_.depth(), leaf, block), trailer);
  }
  std::ranges::copy(block.slot, data.begin());
}

void SerialTree::Image::initial_node(unsigned level, std::uint64_t index, Bytes node) {
  const Links::View block = fill(level);
  if (links_.is_sealed(level)) {
    store_tag(seal(level, index, block), block.tag);
  }
  std::ranges::copy(block.slot.first(node.size()), node.begin());
}

// A write to a hashed leaf renews the hashes above it, so its path goes on past clean nodes.
bool SerialTree::debug_access(const Transfer& transfer, bool is_write) {
  last_read_.reset();
  const unsigned depth = layout_.depth();
  const std::uint64_t leaf = layout_.leaf_at(transfer.address);
  PeekedPath path(depth, is_write && !links_.is_sealed(depth));
  if (find(depth, leaf) != nullptr || !peek_path(leaf, path)) {
    return false;
  }
  if (!is_write) {
    transfer.read_from(path.blocks[depth].plain);
    return true;
  }
  transfer.write_into(path.blocks[depth].plain);
  if (path.rehashes) {
    return poke_hashed(leaf, path);
  }
  CipherJob job = links_.job_for(Operation::seal, depth, leaf, path.leaf_link, path.blocks[depth]);
  ciphers_.execute(job);
  return trailers_->poke(leaf, ConstBytes(job.new_tag).first(design_.tag_bytes())) &&
         port_.poke(job.address, job.stored);
}

bool SerialTree::peek_path(std::uint64_t leaf, PeekedPath& path) {
  const unsigned depth = layout_.depth();
  unsigned top = depth - 1;
  while (top > 0 && !path.ends_at(find(top, layout_.ancestor(leaf, depth - top)))) {
    --top;
  }
  std::vector<std::uint8_t> trailer(layout_.trailer_bytes());
  if (trailers_ && !trailers_->peek(leaf, trailer)) {
    return false;
  }
  for (unsigned level = top; level <= depth; ++level) {
    const std::uint64_t index = layout_.ancestor(leaf, depth - level);
    path.buffers[level].resize(links_.buffer_bytes(level));
    Links::View& block = path.blocks[level] = links_.view(level, path.buffers[level]);
    Block* on_chip = find(level, index);
    // Memory must also be at rest wherever it is about to be changed.
    if (!path.ends_at(on_chip) && !port_.peek(layout_.address_of(level, index), block.slot)) {
      return false;
    }
    if (on_chip != nullptr) {
      if (!on_chip->trusted.known() || (path.rehashes && !on_chip->settled.known())) {
        return false;
      }
      block = view_of(*on_chip);
      continue;
    }
    const Link link =
        level == 0 ? roots_[index] : links_.link_in(path.blocks[level - 1].plain, level, index);
    CipherJob job = links_.job_for(Operation::open, level, index, link, block);
    ciphers_.execute(job);
    if (!links_.verifies(job, link, level == depth ? Bytes(trailer) : block.tag)) {
      return false;
    }
    path.leaf_link = link;
  }
  return true;
}

// On chip and in memory, up to the root or to a dirty node, whose write-back will do the rest.
bool SerialTree::poke_hashed(std::uint64_t leaf, const PeekedPath& path) {
  std::uint64_t index = leaf;
  for (unsigned level = layout_.depth();; --level) {
    CipherJob job = links_.job_for(Operation::seal, level, index, {}, path.blocks[level]);
    ciphers_.execute(job);
    if (!port_.poke(job.address, job.stored)) {
      return false;
    }
    if (level == 0) {
      roots_[index].hash = job.new_tag;
      return true;
    }
    const auto changed = links_.put_hash(path.blocks[level - 1].plain, level, index, job.new_tag);
    index = layout_.parent(level, index);
    if (Block* parent = find(level - 1, index); path.ends_at(parent)) {
      note_change(*parent, changed, 0);
      return true;
    }
  }
}

}  // namespace memgrove::protection
