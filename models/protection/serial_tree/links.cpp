#include "protection/serial_tree/links.hpp"

#include "protection/tag.hpp"

namespace memgrove::protection {

Links::Links(const Design& design) : design_(design), layout_(design.layout) {
  if (design.definition.tree != Tree::tec) {
    first_sealed_ = layout_.depth() + (design.definition.tree == Tree::merkle ? 1 : 0);
  }
  if (is_sealed(layout_.depth())) {
    counters_.emplace(design.lowest_counters());
  }
}

Links::View Links::view(unsigned level, Bytes buffer) const {
  const Layout::Level& shape = layout_.level(level);
  const Bytes slot = buffer.first(shape.slot_bytes);
  if (!is_sealed(level)) {
    return {slot.first(shape.node_bytes), slot.first(shape.node_bytes), {}, slot};
  }
  const std::size_t tag_bytes = level < layout_.depth() ? design_.tag_bytes() : 0;
  const std::size_t bytes = shape.node_bytes - tag_bytes;
  return {buffer.subspan(slot.size(), bytes), slot.first(bytes), slot.subspan(bytes, tag_bytes),
          slot};
}

Link Links::link_in(ConstBytes parent, unsigned level, std::uint64_t index) const {
  const std::uint64_t child = layout_.position(level, index);
  if (is_sealed(level)) {
    return {.counter = counters_->value(parent, child)};
  }
  Link link;
  std::copy_n(&parent[child * design_.hash_bytes()], design_.hash_bytes(), link.hash.begin());
  return link;
}

CounterFormat::Range Links::put_hash(Bytes parent, unsigned level, std::uint64_t index,
                                     const crypto::Block& hash) const {
  const std::uint64_t offset = layout_.position(level, index) * design_.hash_bytes();
  store_tag(hash, parent.subspan(offset, design_.hash_bytes()));
  return {offset, design_.hash_bytes()};
}

CipherJob Links::job_for(Operation operation, unsigned level, std::uint64_t index, const Link& link,
                         const View& block) const {
  const Address address = layout_.address_of(level, index);
  const crypto::Block nonce = crypto::make_nonce(address, link.counter);
  return {.unit = level == layout_.depth() ? Unit::leaf : Unit::node,
          .operation = operation,
          .level = level,
          .address = address,
          .old_nonce = nonce,
          .new_nonce = nonce,
          .stored = block.stored,
          .plain = block.plain};
}

bool Links::verifies(const CipherJob& opened, const Link& link, ConstBytes tag) const {
  return tag_matches(opened.old_tag, is_sealed(opened.level)
                                         ? tag
                                         : ConstBytes(link.hash).first(design_.hash_bytes()));
}

Fields Links::fields_of(std::uint64_t leaf) const {
  Fields fields(design_, leaf);
  for (unsigned level = layout_.depth(); level-- > 0;) {
    const unsigned height = layout_.depth() - level;
    const Address node = layout_.address_of(level, layout_.ancestor(leaf, height));
    const std::uint64_t child = layout_.position(level + 1, layout_.ancestor(leaf, height - 1));
    if (is_sealed(level + 1)) {
      for (const auto [offset, bits] : counters_->bits_of(child)) {
        fields.add_bits(Field::Kind::counter, level, 8 * node + offset, bits);
      }
    } else {
      fields.add_bytes(Field::Kind::hash, level, node + child * design_.hash_bytes(),
                       design_.hash_bytes());
    }
    if (is_sealed(level)) {
      fields.add_bytes(Field::Kind::tag, level, node + counters_->stored_bytes(),
                       design_.tag_bytes());
    }
  }
  return fields;
}

Storage Links::storage() const {
  const ProtectionSettings& settings = design_.settings;
  Storage storage{.root_bits = layout_.roots() *
                               (is_sealed(0) ? settings.counter_bits : settings.hash_bits)};
  for (unsigned level = 0; level <= layout_.depth(); ++level) {
    const std::uint64_t blocks = layout_.level(level).nodes;
    if (is_sealed(level)) {
      storage.packed_metadata_bits += blocks * *settings.tag_bits;
    }
    if (level > 0) {
      storage.packed_metadata_bits +=
          is_sealed(level) ? divide_up(blocks, counters_->group()) * counters_->group_bits()
                           : blocks * settings.hash_bits;
    }
  }
  return storage;
}

}  // namespace memgrove::protection
