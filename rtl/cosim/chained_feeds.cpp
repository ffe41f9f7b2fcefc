// The units of SUNDAE and AES-LBBB read every block, the nonce too, from their word stream.

#include "protection/modes/chained_mode.hpp"
#include "rtl/cosim/feeds.hpp"

namespace memgrove::rtl {
namespace {

using namespace protection;
using crypto::block_bytes;
using crypto::Pass;

std::vector<KeyRegister> chained_keys(const Mode& mode) {
  return {{"aes_key_i", {to_wide(mode.key)}}};
}

// The bytes in the last piece of a string.
std::size_t tail_of(std::size_t bytes, std::size_t piece) {
  return bytes == 0 ? 0 : (bytes - 1) % piece + 1;
}

// The buffer is read when the unit asks. Past the string it has ones, which the unit must ignore.
void give_block(Feed& feed, ConstBytes bytes, std::size_t at, bool waits_for_message = true) {
  const auto value = [=] {
    crypto::Block block;
    block.fill(0xff);
    const ConstBytes rest = bytes.subspan(std::min(at, bytes.size()));
    std::copy_n(rest.begin(), std::min(rest.size(), block_bytes), block.begin());
    return to_wide(block);
  };
  feed.beats[Feed::word_in].push_back({value, waits_for_message});
}

void give(Feed& feed, ConstBytes bytes, bool waits_for_message = true) {
  for (std::size_t at = 0; at < bytes.size(); at += block_bytes) {
    give_block(feed, bytes, at, waits_for_message);
  }
}

void give_sundae(Feed& feed, const Pass& pass) {
  if (pass.opens && !pass.input.empty()) {
    give(feed, pass.tag);
    give(feed, pass.input);
  }
  give(feed, pass.nonce, false);
  give(feed, pass.associated);
  give(feed, pass.opens ? pass.output : pass.input);
  if (!pass.opens) {
    give(feed, pass.input);
  }
  const std::size_t associated = pass.nonce.size() + pass.associated.size();
  feed.count = divide_up(associated, block_bytes);
  feed.count_tail = tail_of(associated, block_bytes);
}

void give_lbbb(Feed& feed, const Pass& pass) {
  give(feed, pass.nonce, false);
  for (std::size_t at = 0; at < pass.associated.size(); at += 2 * block_bytes) {
    give_block(feed, pass.associated, at + block_bytes);
    give_block(feed, pass.associated, at);
  }
  give(feed, pass.input);
  feed.count = divide_up(pass.associated.size(), 2 * block_bytes);
  feed.count_tail = tail_of(pass.associated.size(), 2 * block_bytes);
}

template <void (*give_pass)(Feed&, const Pass&)>
Feed feed_chained(const Mode& /*mode*/, CipherJob& job, const JobShape& shape) {
  Feed feed;
  const auto add = [&](const Pass& pass, Feed::Output message, Feed::Output tag) {
    give_pass(feed, pass);
    feed.blocks_tail = tail_of(pass.input.size(), block_bytes);
    feed.sinks[message] = {shape.blocks, [pass](std::size_t beat, Wide value) {
                             crypto::store_block(value, pass.output, beat * block_bytes);
                           }};
    feed.sinks[tag] = {1, [=, &job](std::size_t /*beat*/, Wide value) {
                         crypto::store_block(value, pass.tag);
                         if (tag == Feed::old_tag && shape.seals()) {
                           job.apply_patch();
                         }
                       }};
  };
  const Passes passes(job, shape);
  if (passes.of_old) {
    add(*passes.of_old, Feed::plain_out, Feed::old_tag);
  } else {
    job.apply_patch();
  }
  if (passes.of_new) {
    add(*passes.of_new, Feed::stored_out, Feed::new_tag);
  }
  return feed;
}

}  // namespace

const Transactor sundae_transactor{chained_keys, feed_chained<give_sundae>};
const Transactor lbbb_transactor{chained_keys, feed_chained<give_lbbb>};

}  // namespace memgrove::rtl
