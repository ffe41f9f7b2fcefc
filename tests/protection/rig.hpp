#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "base/random.hpp"
#include "protection/cipher_units.hpp"
#include "protection/scheme.hpp"

namespace memgrove::test {

using Buffer = std::vector<std::uint8_t>;

// A scheme on a memory that a test can see and alter. Its work ends at once or, if `shuffled`,
// piece by piece in random order. It notes any nonce or key that seals twice.
class Rig : public protection::Port {
 public:
  using Completion = protection::Completion;
  using Traffic = protection::Traffic;

  struct Access {
    Traffic kind;
    Address address;
    std::size_t length;
    Time at;
  };

  Rig(const protection::ProtectionSettings& settings, const protection::EngineSettings& engine,
      std::uint64_t seed = 1)
      : design(settings, engine, seed),
        ciphers(design),
        units(design, ciphers),
        scheme(make_scheme(design, ciphers, *this)),
        random_(seed, Stream::test, 1) {}

  std::uint8_t& byte_at(Address address) {
    if (!lines.contains(address / line_bytes)) {
      const InitialImage::Piece piece = scheme->piece_at(address);
      for (std::size_t at = 0; at < piece.bytes.size(); at += line_bytes) {
        std::copy_n(&piece.bytes[at], line_bytes, lines[(piece.address + at) / line_bytes].begin());
      }
    }
    return lines.at(address / line_bytes)[address % line_bytes];
  }

  Buffer stored(Address address, std::size_t length) {
    Buffer bytes(length);
    peek(address, bytes);
    return bytes;
  }

  // Whole requests, with their tidying, for a rig that is not shuffled.
  Buffer load(Address address, std::size_t length = line_bytes) {
    Buffer data(length);
    last = scheme->read({address, data}, now, nullptr).result();
    now = scheme->tidy(last.done).result();
    return data;
  }
  void store(Address address, Buffer data) {
    last = scheme->write({address, data}, now).result();
    now = scheme->tidy(last.done).result();
  }

  // Ends one piece of work, if there is any.
  bool step() {
    if (pending_.empty()) {
      return false;
    }
    std::swap(pending_[random_.below(pending_.size())], pending_.back());
    const std::function<void()> work = std::move(pending_.back());
    pending_.pop_back();
    work();
    return true;
  }

  void read(Traffic kind, Address address, Bytes data, Time at, Completion& arrived) override {
    reads.push_back({kind, address, data.size(), at});
    carry_out(arrived, [data, at, seen = stored(address, data.size())] {
      std::ranges::copy(seen, data.begin());
      return at;
    });
  }

  void write(Traffic kind, Address address, ConstBytes data, Time at,
             Completion& accepted) override {
    writes.push_back({kind, address, data.size(), at});
    poke(address, data);
    carry_out(accepted, [at] { return at; });
  }

  void submit(protection::CipherJob& job) override {
    if (!is_hash(job)) {
      if (job.operation != protection::Operation::seal) {
        nonces_.insert(job.old_nonce);
      }
      if (job.operation != protection::Operation::open && !nonces_.insert(job.new_nonce).second) {
        ++reused_nonces;
      }
    }
    if (job.hurried) {
      job.decrypted.open();
    }
    carry_out(job.done, [this, &job] {
      const protection::CipherUnits::Ends ends = units.run(job);
      if (job.hurried) {
        job.decrypted.close(ends.decrypted);
      }
      return ends.done;
    });
  }

  bool peek(Address address, Bytes data) override {
    Transfer{address, data}.for_each_block(line_bytes, [&](const Transfer& part) {
      std::copy_n(&byte_at(part.address), part.data.size(), part.data.begin());
    });
    return true;
  }

  bool poke(Address address, ConstBytes data) override {
    Buffer copy(data.begin(), data.end());
    Transfer{address, copy}.for_each_block(line_bytes, [&](const Transfer& part) {
      std::ranges::copy(part.data, &byte_at(part.address));
    });
    return true;
  }

  protection::Design design;
  protection::Ciphers ciphers;
  protection::CipherUnits units;
  std::unique_ptr<protection::Scheme> scheme;

  bool shuffled = false;
  Time now = 0;
  protection::Outcome last;
  std::map<std::uint64_t, LineBytes> lines;
  std::vector<Access> reads;
  std::vector<Access> writes;
  std::uint64_t reused_nonces = 0;

 private:
  bool is_hash(const protection::CipherJob& job) const {
    const protection::Tree tree = design.definition.tree;
    return job.unit == protection::Unit::recovery || tree == protection::Tree::merkle ||
           (tree == protection::Tree::bonsai && job.unit == protection::Unit::node);
  }

  template <typename Work>
  void carry_out(Completion& completion, const Work& work) {
    if (shuffled) {
      completion.open();
      pending_.emplace_back([&completion, work] { completion.close(work()); });
    } else {
      completion.include(work());
    }
  }

  Random random_;
  std::vector<std::function<void()>> pending_;
  std::set<crypto::Block> nonces_;
};

inline std::optional<protection::Failure> failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const protection::Failure& failure) {
    return failure;
  }
  return std::nullopt;
}

inline std::size_t lines_in(const std::vector<Rig::Access>& accesses,
                            std::optional<protection::Traffic> kind = {}) {
  std::size_t lines = 0;
  for (const Rig::Access& access : accesses) {
    if (!kind || access.kind == kind) {
      lines += divide_up(access.address + access.length, 64) - access.address / 64;
    }
  }
  return lines;
}

}  // namespace memgrove::test
