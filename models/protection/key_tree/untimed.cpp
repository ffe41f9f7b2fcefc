// What a key tree tells outside simulated time: debug access, its fields and its storage.

#include "protection/key_tree/key_tree.hpp"
#include "protection/tag.hpp"

namespace memgrove::protection {

bool KeyTree::debug_access(const Transfer& transfer, bool is_write) {
  Path path(*this, 0, layout_.leaf_at(transfer.address));
  Stage& leaf = path.leaf();
  path.stages.front().key = roots_[path.stages.front().index];
  for (Stage& stage : path.nodes()) {
    if (!port_.peek(stage.address, stage.stored)) {
      return false;
    }
    CipherJob job = job_for_key(stage, 0);
    ciphers_.execute(job);
    (&stage + 1)->key = take_key(stage);
  }
  std::vector<std::uint8_t> trailer(layout_.trailer_bytes());
  if (!port_.peek(leaf.address, data_of(leaf)) || !trailers_.peek(leaf.index, trailer)) {
    return false;
  }
  join_trailer(leaf, trailer);
  CipherJob job = job_for(leaf, Operation::open, 0, 0);
  ciphers_.execute(job);
  if (!tag_matches(job.old_tag, Bytes(trailer).last(design_.tag_bytes()))) {
    return false;
  }
  const Bytes data = masking_.unmask(leaf.level, leaf.plain);
  if (!is_write) {
    transfer.read_from(data);
    return true;
  }
  transfer.write_into(data);
  masking_.toggle(leaf.level, leaf.plain, data);
  job.operation = Operation::seal;
  job.new_nonce = leaf.key;
  ciphers_.execute(job);
  return trailers_.poke(leaf.index, make_trailer(leaf, job.new_tag)) &&
         port_.poke(leaf.address, data_of(leaf));
}

Fields KeyTree::fields_of(std::uint64_t leaf) const {
  Fields fields(design_, leaf);
  Path path(*this, 0, leaf);
  for (const Stage& stage : path.nodes()) {
    fields.add_bytes(Field::Kind::mask, stage.level, stage.address, masking_.bytes(stage.level));
    fields.add_bytes(Field::Kind::key, stage.level, stage.address + stage.key_offset,
                     node_key_bytes);
  }
  return fields;
}

Storage KeyTree::storage() const {
  Storage storage{.packed_metadata_bits = layout_.leaves().nodes * *design_.settings.tag_bits,
                  .root_bits = 8 * node_key_bytes * layout_.roots()};
  for (unsigned level = 0; level <= layout_.depth(); ++level) {
    const std::uint64_t bytes = masking_.bytes(level) + (level > 0 ? node_key_bytes : 0);
    storage.packed_metadata_bits += 8 * bytes * layout_.level(level).nodes;
  }
  return storage;
}

}  // namespace memgrove::protection
