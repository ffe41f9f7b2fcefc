#include "rtl/cosim/feeds.hpp"

#include <map>

#include "protection/modes/aes_key.hpp"
#include "protection/modes/sit_words.hpp"

namespace memgrove::rtl {
namespace {

using namespace protection;
using Registers = std::vector<KeyRegister>;

Feed::Beat fixed(Wide value) {
  return {[value] { return value; }};
}

KeyRegister aes_register(std::string_view port, ConstBytes key) {
  const CoreKey halves = AesKey(key).key;
  return {port, {halves[0], halves[1]}};
}

// An update gives the tags of a difference, which the engine adds to the tag that it has.
void take_tags(Feed& feed, CipherJob& job, const JobShape& shape, unsigned tag_bits = 128) {
  const auto add_to = [tag_bits](crypto::Block& tag) {
    return Feed::Sink{1, [&tag, tag_bits](std::size_t /*beat*/, Wide value) {
                        tag = to_block(to_wide(tag) ^ value << (128 - tag_bits));
                      }};
  };
  if (shape.seals()) {
    job.new_tag = shape.operation == Operation::update ? job.old_tag : crypto::Block{};
    feed.sinks[Feed::new_tag] = add_to(job.new_tag);
  }
  if (shape.opens()) {
    job.old_tag = {};
    feed.sinks[Feed::old_tag] = add_to(job.old_tag);
  } else if (shape.operation == Operation::update) {
    feed.sinks[Feed::old_tag] = add_to(job.new_tag);
  }
}

// A block that a write does not replace must be decrypted before it can be encrypted again.
Feed feed_leaf(CipherJob& job, const JobShape& shape) {
  Feed feed{.leaf = std::make_unique<LeafBuffer>(job)};
  LeafBuffer& leaf = *feed.leaf;
  for (std::size_t block = 0; block < shape.blocks; ++block) {
    if (shape.opens()) {
      feed.beats[Feed::stored_in].push_back(fixed(leaf.old_ciphertext(block)));
    }
    if (shape.seals()) {
      const bool kept = shape.opens() && !shape.changes(block);
      feed.beats[Feed::plain_in].push_back({[&leaf, block] { return leaf.plaintext(block); },
                                            !shape.opens(), Feed::plain_out, kept ? block + 1 : 0});
    }
  }
  feed.sinks[Feed::plain_out] = {shape.opens() ? shape.blocks : 0,
                                 std::bind_front(&LeafBuffer::put_decrypted, &leaf)};
  feed.sinks[Feed::stored_out] = {shape.seals() ? shape.blocks : 0,
                                  std::bind_front(&LeafBuffer::put_encrypted, &leaf)};
  return feed;
}

Registers flat_ocb_keys(const Mode& mode) {
  const ConstBytes offset_keys = ConstBytes(mode.key).subspan(aes_block_bytes);
  std::vector<Wide> offsets(offset_keys.size() / aes_block_bytes);
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    offsets[i] = mode.cores.helper == CoreKind::aes4
                     ? block_at(offset_keys, i)
                     : join(word_at(offset_keys, 2 * i + 1), word_at(offset_keys, 2 * i));
  }
  return {aes_register("aes_key_i", mode.key),
          {"l_i", {AesKey(mode.key).l}},
          {"offset_keys_i", offsets}};
}

Feed feed_flat_ocb(const Mode& /*mode*/, CipherJob& job, const JobShape& shape) {
  Feed feed = feed_leaf(job, shape);
  take_tags(feed, job, shape);
  return feed;
}

Registers pxor_mac_keys(const Mode& mode) {
  return {aes_register("aes_key_i", mode.key),
          {"mask_key_i", {block_at(mode.key, 1)}},
          {"nonce_key_i", {AesKey(mode.key).l}}};
}

Registers pxor_hash_keys(const Mode& mode) {
  return {aes_register("aes_key_i", mode.key), {"mask_key_i", {AesKey(mode.key).l}}};
}

template <bool counts_from_address>
Feed feed_pxor(const Mode& /*mode*/, CipherJob& job, const JobShape& shape) {
  Feed feed;
  for (const std::size_t block : visited_blocks(job, shape)) {
    feed.beats[Feed::word_in].push_back(fixed((counts_from_address ? job.address : 0) + block + 1));
    if (shape.operation != Operation::seal) {
      feed.beats[Feed::stored_in].push_back(fixed(block_at(job.stored, block)));
    }
    if (shape.seals()) {
      feed.beats[Feed::plain_in].push_back(fixed(block_at(job.plain, block)));
    }
    ++feed.count;
  }
  take_tags(feed, job, shape);
  return feed;
}

Registers sit_ae_keys(const Mode& mode) {
  return {aes_register("pad_key_i", mode.key),
          aes_register("aes_key_i", ConstBytes(mode.key).subspan(aes_block_bytes))};
}

Registers sit_mac_keys(const Mode& mode) {
  return {aes_register("aes_key_i", mode.key)};
}

void feed_words(Feed& feed, ConstBytes hash_key, const std::vector<SitWord>& words) {
  for (const SitWord& word : words) {
    feed.beats[Feed::word_in].push_back(fixed(join(word_at(hash_key, word.place), word.value)));
  }
}

Feed feed_sit_ae(const Mode& mode, CipherJob& job, const JobShape& shape) {
  const ConstBytes hash_key = ConstBytes(mode.key).subspan(2 * aes_block_bytes);
  Feed feed = feed_leaf(job, shape);
  feed_words(feed, hash_key, all_words(shape.opens() ? job.stored : Bytes()));
  feed.count = shape.seals() ? 2 * shape.blocks : 0;
  for (std::size_t place = 0; place < feed.count; ++place) {
    const auto value = [=, &job] {
      return join(word_at(hash_key, place), word_at(job.stored, place));
    };
    feed.beats[Feed::word_in].push_back({value, false, Feed::stored_out, place / 2 + 1});
  }
  take_tags(feed, job, shape, 64);
  return feed;
}

template <bool incremental>
Feed feed_sit_mac(const Mode& mode, CipherJob& job, const JobShape& shape) {
  const ConstBytes hash_key = ConstBytes(mode.key).subspan(aes_block_bytes);
  Feed feed;
  feed_words(feed, hash_key, all_words(shape.opens() ? job.stored : Bytes()));
  const std::vector<SitWord> words = new_words(job, shape, incremental);
  feed_words(feed, hash_key, words);
  feed.count = words.size();
  take_tags(feed, job, shape, 64);
  return feed;
}

Registers no_keys(const Mode& /*mode*/) {
  return {};
}

Feed feed_meas_enc(const Mode& /*mode*/, CipherJob& job, const JobShape& shape) {
  const Bytes from = shape.opens() ? job.stored : job.plain;
  const Bytes to = shape.opens() ? job.plain : job.stored;
  Feed feed{.count = shape.changed};
  const auto block_of = [shape](std::size_t beat) {
    return beat < shape.leading ? beat : beat - shape.leading + shape.first_changed;
  };
  const std::size_t beats = shape.leading + shape.changed;
  for (std::size_t beat = 0; beat < beats; ++beat) {
    feed.beats[shape.opens() ? Feed::stored_in : Feed::plain_in].push_back(
        fixed(word_at(from, block_of(beat))));
  }
  feed.sinks[shape.opens() ? Feed::plain_out : Feed::stored_out] = {
      beats, [=](std::size_t beat, Wide value) { put_word(to, block_of(beat), low(value)); }};
  return feed;
}

Feed feed_meas_ae(const Mode& mode, CipherJob& job, const JobShape& shape) {
  Feed feed = feed_meas_enc(mode, job, {shape.operation, shape.blocks, shape.blocks});
  take_tags(feed, job, shape);
  return feed;
}

}  // namespace

const Transactor* find_transactor(std::string_view mode) {
  static const std::map<std::string_view, Transactor> transactors{
      {"aes-lbbb", lbbb_transactor},
      {"flat-ocb-f", {flat_ocb_keys, feed_flat_ocb}},
      {"flat-ocb-m", {flat_ocb_keys, feed_flat_ocb}},
      {"meas-v1-ae", {no_keys, feed_meas_ae}},
      {"meas-v1-enc", {no_keys, feed_meas_enc}},
      {"meas-v2-ae", {no_keys, feed_meas_ae}},
      {"meas-v2-enc", {no_keys, feed_meas_enc}},
      {"pxor-hash", {pxor_hash_keys, feed_pxor<true>}},
      {"pxor-mac", {pxor_mac_keys, feed_pxor<false>}},
      {"sit-ae", {sit_ae_keys, feed_sit_ae}},
      {"sit-incremental-mac", {sit_mac_keys, feed_sit_mac<true>}},
      {"sit-mac", {sit_mac_keys, feed_sit_mac<false>}},
      {"sundae-aes", sundae_transactor},
  };
  const auto found = transactors.find(mode);
  return found == transactors.end() ? nullptr : &found->second;
}

}  // namespace memgrove::rtl
