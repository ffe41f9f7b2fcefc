#include "protection/key_tree/key_tree.hpp"

#include "protection/failure.hpp"
#include "protection/tag.hpp"

namespace memgrove::protection {

KeyTree::KeyTree(const Design& design, const Ciphers& ciphers, Port& port)
    : design_(design),
      layout_(design.layout),
      ciphers_(ciphers),
      port_(port),
      masking_(design),
      image_(design, ciphers),
      random_(design.seed, Stream::fresh_keys),
      lookup_time_(design.engine.lookup_time()),
      roots_(layout_.roots()),
      keys_(design.engine.tree_cache_bytes() / node_key_bytes, design.engine.cache_ways),
      trailers_(design, port, statistics.tag_lookups) {
  statistics.reset(layout_.depth());
  KeyTree::renew();
}

KeyTree::Path::Path(const KeyTree& tree, unsigned top, std::uint64_t leaf) {
  const Layout& layout = tree.layout_;
  const unsigned depth = layout.depth();
  const auto bytes_at = [&](unsigned level) {
    return layout.level(level).node_bytes + (level == depth ? tree.masking_.bytes(depth) : 0);
  };
  std::size_t total = 0;
  for (unsigned level = top; level <= depth; ++level) {
    total += 2 * bytes_at(level);
  }
  buffers.resize(total, boost::container::default_init);
  stages.resize(depth + 1 - top);

  std::uint8_t* free = buffers.data();
  for (unsigned level = top; level <= depth; ++level) {
    Stage& stage = stages[level - top];
    stage.level = level;
    stage.index = layout.ancestor(leaf, depth - level);
    stage.number = layout.number_of(level, stage.index);
    stage.address = layout.address_of(level, stage.index);
    stage.stored = {free, bytes_at(level)};
    stage.plain = {free + bytes_at(level), bytes_at(level)};
    free += 2 * bytes_at(level);
    if (level < depth) {
      const std::uint64_t child =
          layout.position(level + 1, layout.ancestor(leaf, depth - level - 1));
      stage.key_offset = tree.masking_.bytes(level) + child * node_key_bytes;
    }
  }
}

Task<Outcome> KeyTree::read(Transfer transfer, Time at, const EarlyRelease* release) {
  const unsigned depth = layout_.depth();
  const std::uint64_t leaf = layout_.leaf_at(transfer.address);
  const Time start = at + lookup_time_;

  // The walk starts from the lowest key that is on chip or on its way.
  unsigned top = depth;
  const KeyCache::Entry* cached = nullptr;
  for (; top > 0; --top) {
    cached = keys_.use(layout_.number_of(top, layout_.ancestor(leaf, depth - top)));
    statistics.lookups[top - 1].count(cached != nullptr);
    if (cached != nullptr) {
      break;
    }
  }
  Path path(*this, top, leaf);
  const KeyCache::Entry first =
      cached != nullptr ? *cached : KeyCache::Entry{roots_[path.stages.front().index]};

  port_.read(Traffic::data, path.leaf().address, data_of(path.leaf()), at, path.leaf().arrived);
  const TrailerStore::Line trailer = trailers_.fetch(leaf, Traffic::tags, start);
  for (Stage& stage : path.nodes()) {
    fetch_node(stage, Extent::one_key, start);
    Stage& child = *(&stage + 1);
    child.verified.open();
    keys_.put(child.number, {.promise = &child});
  }

  Time key_at = std::max(start, first.ready);
  path.stages.front().key = first.key;
  if (first.promise != nullptr) {
    key_at = std::max(start, co_await first.promise->verified);
    path.stages.front().key = first.promise->key;
  }

  Outcome outcome{.metadata_at = key_at};
  for (Stage& stage : path.nodes()) {
    if (stage.queued_fetch) {
      co_await *stage.queued_fetch;
    }
    outcome.metadata_at = std::max(outcome.metadata_at, co_await stage.arrived);
    CipherJob job = job_for_key(stage, key_at);
    port_.submit(job);
    key_at = co_await job.done;
    (&stage + 1)->key = take_key(stage);
  }
  const ConstBytes data = path.leaf().plain.last(design_.settings.leaf);
  Verdict verdict;
  if (release == nullptr) {
    verdict = co_await open_leaf(path.leaf(), trailer, key_at);
  } else {
    const EarlyRelease hand_over = [&](Outcome early) {
      early.metadata_at = std::max(early.metadata_at, outcome.metadata_at);
      transfer.read_from(data);
      (*release)(early);
    };
    verdict = co_await open_leaf(path.leaf(), trailer, key_at, &hand_over);
  }
  outcome.cipher_at = outcome.done = verdict.at;
  outcome.data_at = path.leaf().arrived.time();
  outcome.metadata_at = std::max(outcome.metadata_at, trailer->arrived.time());

  // Only the leaf's tag shows that these keys are right.
  for (std::size_t i = 1; i < path.stages.size(); ++i) {
    Stage& stage = path.stages[i];
    if (verdict.authentic) {
      keys_.fulfil(stage.number, stage, outcome.done);
    } else {
      keys_.withdraw(stage.number, stage);
    }
    stage.verified.close(outcome.done);
  }
  if (!verdict.authentic) {
    throw Failure(Failure::Kind::integrity, path.leaf().address, depth, verdict.at);
  }
  if (release == nullptr) {
    transfer.read_from(data);
  }
  co_return outcome;
}

Task<Outcome> KeyTree::write(Transfer transfer, Time at) {
  Path path(*this, 0, layout_.leaf_at(transfer.address));
  Stage& leaf = path.leaf();
  const Time start = at + lookup_time_;

  for (Stage& stage : path.stages) {
    random_.fill(stage.fresh_key);
    statistics.random_bits += 8 * node_key_bytes;
    if (stage.level == 0) {
      stage.key = std::exchange(roots_[stage.index], stage.fresh_key);
    } else {
      keys_.put(stage.number, {stage.fresh_key, start});
    }
  }
  // A leaf that is replaced whole need not be read or verified.
  const bool merges = !transfer.replaces(design_.settings.leaf);
  TrailerStore::Line trailer;
  if (merges) {
    port_.read(Traffic::data, leaf.address, data_of(leaf), at, leaf.arrived);
    trailer = trailers_.fetch(leaf.index, Traffic::tags, start);
  }
  for (Stage& stage : path.nodes()) {
    fetch_node(stage, Extent::whole_node, start);
    stage.written.open();
    last_writer_[stage.number] = &stage.written;
  }

  Outcome outcome{at, start};
  Completion accepted;
  Time key_at = start;
  for (Stage& stage : path.nodes()) {
    Stage& child = *(&stage + 1);
    if (stage.queued_fetch) {
      co_await *stage.queued_fetch;
    }
    const Time arrived = co_await stage.arrived;
    outcome.metadata_at = std::max(outcome.metadata_at, arrived);
    CipherJob open = job_for(stage, Operation::open, key_at, arrived);
    port_.submit(open);
    key_at = co_await open.done;

    masking_.unmask(stage.level, stage.plain);
    std::copy_n(&stage.plain[stage.key_offset], node_key_bytes, child.key.begin());
    std::ranges::copy(child.fresh_key, &stage.plain[stage.key_offset]);
    mask_afresh(stage);
    CipherJob seal = job_for(stage, Operation::seal, start, key_at);
    port_.submit(seal);
    const Time sealed = co_await seal.done;
    outcome.cipher_at = std::max(outcome.cipher_at, sealed);
    port_.write(traffic_of(stage), stage.address, stage.stored, sealed, accepted);
    if (const auto last = last_writer_.find(stage.number); last->second == &stage.written) {
      last_writer_.erase(last);
    }
    stage.written.close(sealed);
  }

  Time plain_at = at;
  if (merges) {
    const Verdict verdict = co_await open_leaf(leaf, trailer, key_at);
    if (!verdict.authentic) {
      co_await accepted;
      throw Failure(Failure::Kind::integrity, leaf.address, leaf.level, verdict.at);
    }
    plain_at = verdict.at;
    outcome.data_at = leaf.arrived.time();
  }
  transfer.write_into(leaf.plain.last(design_.settings.leaf));
  mask_afresh(leaf);
  CipherJob seal = job_for(leaf, Operation::seal, start, plain_at);
  port_.submit(seal);
  const Time sealed = co_await seal.done;
  outcome.cipher_at = std::max(outcome.cipher_at, sealed);
  // Another leaf's request may be fetching the line that this trailer shares.
  trailer = trailers_.find(leaf.index);
  if (trailer) {
    co_await trailer->arrived;
  }
  port_.write(Traffic::data, leaf.address, data_of(leaf), sealed, accepted);
  trailers_.store(leaf.index, make_trailer(leaf, seal.new_tag), Traffic::tags, sealed, accepted);
  outcome.done = co_await accepted;
  co_return outcome;
}

Task<Time> KeyTree::tidy(Time at) {
  Completion accepted;
  accepted.include(at);
  trailers_.write_back_victims(at, accepted);
  co_return co_await accepted;
}

void KeyTree::fetch_node(Stage& stage, Extent extent, Time at) {
  if (const auto writer = last_writer_.find(stage.number); writer != last_writer_.end()) {
    stage.queued_fetch = fetch_after(*writer->second, stage, extent, at);
  } else {
    issue_reads(stage, extent, at);
  }
}

Task<Time> KeyTree::fetch_after(Completion& written, Stage& stage, Extent extent, Time at) {
  at = std::max(at, co_await written);
  issue_reads(stage, extent, at);
  co_return co_await stage.arrived;
}

void KeyTree::issue_reads(Stage& stage, Extent extent, Time at) {
  const auto read = [&](std::size_t from, std::size_t to) {
    port_.read(traffic_of(stage), stage.address + from, stage.stored.subspan(from, to - from), at,
               stage.arrived);
  };
  const std::size_t masks = masking_.bytes(stage.level);
  const std::size_t key_end = stage.key_offset + node_key_bytes;
  if (extent == Extent::whole_node || !ciphers_.mode(Unit::node).has_random_access()) {
    read(0, stage.stored.size());
  } else if (masks == 0) {
    read(stage.key_offset, key_end);
  } else if (stage.key_offset < round_up(masks, line_bytes)) {
    read(0, key_end);
  } else {
    read(0, masks);
    read(stage.key_offset, key_end);
  }
}

// Leaves the bare data at the end of `leaf.plain`.
Task<KeyTree::Verdict> KeyTree::open_leaf(Stage& leaf, TrailerStore::Line trailer, Time key_at,
                                          const EarlyRelease* release) {
  const ConstBytes stored_trailer = trailers_.trailer_in(trailer, leaf.index);
  Time data_at = co_await leaf.arrived;
  if (masking_.bytes(leaf.level) > 0) {
    data_at = std::max(data_at, co_await trailer->arrived);
    join_trailer(leaf, stored_trailer);
  }
  CipherJob job = job_for(leaf, Operation::open, key_at, data_at);
  job.hurried = release != nullptr;
  port_.submit(job);
  const Time decrypted = co_await (job.hurried ? job.decrypted : job.done);
  masking_.unmask(leaf.level, leaf.plain);
  if (release != nullptr) {
    (*release)({leaf.arrived.time(), data_at, decrypted, decrypted});
  }
  const Time opened = co_await job.done;
  const Time compared = std::max(opened, co_await trailer->arrived);
  co_return Verdict{compared, tag_matches(job.old_tag, stored_trailer.last(design_.tag_bytes()))};
}

CipherJob KeyTree::job_for(const Stage& stage, Operation operation, Time key_at,
                           Time data_at) const {
  return {.unit = stage.level == layout_.depth() ? Unit::leaf : Unit::node,
          .operation = operation,
          .level = stage.level,
          .address = stage.address,
          .old_nonce = stage.key,
          .new_nonce = stage.fresh_key,
          .stored = stage.stored,
          .plain = stage.plain,
          .nonce_at = key_at,
          .data_at = data_at};
}

// A read deciphers no key that the leaf will not vouch for (MEAS, section 5.2.1).
CipherJob KeyTree::job_for_key(const Stage& stage, Time key_at) const {
  CipherJob job = job_for(stage, Operation::open, key_at, stage.arrived.time());
  job.window = {static_cast<std::uint32_t>(masking_.bytes(stage.level)),
                static_cast<std::uint32_t>(stage.key_offset), node_key_bytes};
  return job;
}

crypto::Block KeyTree::take_key(const Stage& stage) const {
  crypto::Block key;
  std::copy_n(&stage.plain[stage.key_offset], key.size(), key.begin());
  masking_.toggle(stage.level, stage.plain, key);
  return key;
}

void KeyTree::mask_afresh(const Stage& stage) {
  masking_.mask(stage.level, stage.plain, random_);
  statistics.random_bits += 8 * masking_.bytes(stage.level);
}

void KeyTree::join_trailer(const Stage& leaf, ConstBytes trailer) const {
  std::ranges::copy(trailer.first(masking_.bytes(leaf.level)), leaf.stored.begin());
}

std::vector<std::uint8_t> KeyTree::make_trailer(const Stage& leaf, const crypto::Block& tag) const {
  std::vector<std::uint8_t> trailer(layout_.trailer_bytes());
  std::ranges::copy(leaf.stored.first(masking_.bytes(leaf.level)), trailer.begin());
  store_tag(tag, Bytes(trailer).last(design_.tag_bytes()));
  return trailer;
}

}  // namespace memgrove::protection
