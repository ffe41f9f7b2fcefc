#include "protection/treeless.hpp"

#include <boost/container/small_vector.hpp>

#include "protection/tag.hpp"

namespace memgrove::protection {
namespace {

using Buffer = boost::container::small_vector<std::uint8_t, 2 * line_bytes>;

}  // namespace

Treeless::Treeless(const Design& design, const Ciphers& ciphers, Port& port)
    : design_(design), ciphers_(ciphers), port_(port), image_(*this) {
  if (design.tag_bytes() > 0) {
    trailers_.emplace(design, port, statistics.tag_lookups);
  }
}

void Treeless::Image::initial_leaf(std::uint64_t leaf, Bytes data, Bytes trailer) {
  Buffer zeros(data.size());
  CipherJob job = scheme_.job_for(Operation::seal, leaf, data, {zeros.data(), zeros.size()});
  scheme_.ciphers_.execute(job);
  std::copy_n(job.new_tag.begin(), trailer.size(), trailer.begin());
}

CipherJob Treeless::job_for(Operation operation, std::uint64_t leaf, Bytes stored,
                            Bytes plain) const {
  const Address address = design_.layout.address_of(0, leaf);
  const crypto::Block nonce = crypto::make_nonce(address, 0);
  return {.operation = operation,
          .address = address,
          .old_nonce = nonce,
          .new_nonce = nonce,
          .stored = stored,
          .plain = plain};
}

Task<Outcome> Treeless::read(Transfer transfer, Time at, const EarlyRelease* release) {
  return serve(Operation::open, transfer, at, release);
}

// A leaf that is replaced whole need not be read.
Task<Outcome> Treeless::write(Transfer transfer, Time at) {
  const bool replaces = transfer.replaces(design_.settings.leaf);
  return serve(replaces ? Operation::seal : Operation::reseal, transfer, at, nullptr);
}

Task<Outcome> Treeless::serve(Operation operation, Transfer transfer, Time at,
                              const EarlyRelease* release) {
  const std::uint64_t leaf = design_.layout.leaf_at(transfer.address);
  const std::size_t bytes = design_.settings.leaf;
  Buffer buffer(2 * bytes);
  CipherJob job = job_for(operation, leaf, {buffer.data(), bytes}, {&buffer[bytes], bytes});
  job.patch = operation == Operation::open ? nullptr : &transfer;
  job.hurried = release != nullptr;
  job.nonce_at = job.data_at = at;

  TrailerStore::Line trailer;
  const Time looked_up = at + design_.engine.lookup_time();
  if (operation != Operation::seal) {
    Completion arrived;
    port_.read(Traffic::data, job.address, job.stored, at, arrived);
    trailer = trailers_ ? trailers_->fetch(leaf, Traffic::tags, looked_up) : nullptr;
    job.data_at = co_await arrived;
  }
  port_.submit(job);
  if (job.hurried) {
    const Time decrypted = co_await job.decrypted;
    transfer.read_from(job.plain);
    (*release)({job.data_at, at, decrypted, decrypted});
  }
  Outcome outcome{job.data_at, at};
  outcome.done = outcome.cipher_at = co_await job.done;
  if (trailer) {
    outcome.metadata_at = std::max(looked_up, co_await trailer->arrived);
    outcome.done = std::max(outcome.done, outcome.metadata_at);
    if (!tag_matches(job.old_tag, trailers_->trailer_in(trailer, leaf))) {
      throw Failure(Failure::Kind::integrity, job.address, 0, outcome.done);
    }
  }
  if (operation == Operation::open) {
    if (!job.hurried) {
      transfer.read_from(job.plain);
    }
    co_return outcome;
  }

  // Another leaf's request may be fetching the line that this tag shares.
  trailer = trailers_ ? trailers_->find(leaf) : nullptr;
  if (trailer) {
    co_await trailer->arrived;
  }
  Completion accepted;
  port_.write(Traffic::data, job.address, job.stored, outcome.done, accepted);
  if (trailers_) {
    trailers_->store(leaf, ConstBytes(job.new_tag).first(design_.tag_bytes()), Traffic::tags,
                     outcome.done, accepted);
  }
  outcome.done = co_await accepted;
  co_return outcome;
}

Task<Time> Treeless::tidy(Time at) {
  Completion accepted;
  accepted.include(at);
  if (trailers_) {
    trailers_->write_back_victims(at, accepted);
  }
  co_return co_await accepted;
}

void Treeless::lose_power() {
  if (trailers_) {
    trailers_->lose();
  }
}

bool Treeless::debug_access(const Transfer& transfer, bool is_write) {
  const std::uint64_t leaf = design_.layout.leaf_at(transfer.address);
  std::vector<std::uint8_t> stored(design_.settings.leaf);
  std::vector<std::uint8_t> plain(design_.settings.leaf);
  std::vector<std::uint8_t> tag(design_.tag_bytes());
  CipherJob job = job_for(is_write ? Operation::reseal : Operation::open, leaf, stored, plain);
  job.patch = &transfer;
  if (!port_.peek(job.address, stored) || (trailers_ && !trailers_->peek(leaf, tag))) {
    return false;
  }
  ciphers_.execute(job);
  if (!tag_matches(job.old_tag, tag)) {
    return false;
  }
  if (!is_write) {
    transfer.read_from(plain);
    return true;
  }
  return (!trailers_ || trailers_->poke(leaf, ConstBytes(job.new_tag).first(tag.size()))) &&
         port_.poke(job.address, stored);
}

Storage Treeless::storage() const {
  return {.packed_metadata_bits = 8 * design_.tag_bytes() * design_.layout.leaves().nodes};
}

}  // namespace memgrove::protection
