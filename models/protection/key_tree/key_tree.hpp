#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>

#include "protection/key_tree/key_cache.hpp"
#include "protection/key_tree/key_tree_image.hpp"
#include "protection/scheme.hpp"
#include "protection/trailer_store.hpp"

namespace memgrove::protection {

// MEAS. A node holds its children's keys, encrypted under its own. A path is fetched at once but
// decrypted in sequence, and only the leaf has a tag: a changed node gives a wrong key, which shows
// there. Every write gives each node on its path a fresh key and fresh masks.
//
// A write changes the keys on chip at once, and the nodes one by one as it passes down the tree.
// Later requests queue behind it at each node that they share.
//
// A task that fails leaves nothing half done, so the others can run to their ends. They must, or
// the keys on chip would not match the nodes.
class KeyTree : public Scheme {
 public:
  KeyTree(const Design& design, const Ciphers& ciphers, Port& port);

  Task<Outcome> read(Transfer transfer, Time at, const EarlyRelease* release) override;
  Task<Outcome> write(Transfer transfer, Time at) override;
  bool needs_tidying() const override { return trailers_.has_victims(); }
  Task<Time> tidy(Time at) override;
  bool evict() override;
  void lose_power() override;
  void renew() override;
  Task<Repair> repair(Failure failure, Time at) override;
  Fields fields_of(std::uint64_t leaf) const override;
  bool debug_access(const Transfer& transfer, bool is_write) override;
  Piece piece_at(Address address) override { return image_.piece_at(address); }
  Storage storage() const override;
  std::uint64_t dirty_entries() const override { return trailers_.dirty_entries(); }

 private:
  // One node of a path, or its leaf.
  struct Stage : KeyCache::Promise {
    unsigned level = 0;
    std::uint64_t index = 0;
    std::uint64_t number = 0;
    Address address = 0;
    // Where the next stage's key lies in `plain`.
    std::size_t key_offset = 0;
    Bytes stored{};
    Bytes plain{};
    crypto::Block fresh_key{};
    Completion arrived{};
    Completion written{};
    // Set if the fetch had to wait for an earlier write. Await this first, and then `arrived`.
    std::optional<Task<Time>> queued_fetch{};
  };

  // The stages from some level down to a leaf, with their buffers.
  struct Path {
    Path(const KeyTree& tree, unsigned top, std::uint64_t leaf);

    std::span<Stage> nodes() { return {stages.data(), stages.size() - 1}; }
    Stage& leaf() { return stages.back(); }

    boost::container::small_vector<Stage, 12> stages;
    boost::container::small_vector<std::uint8_t, 2048> buffers;
  };

  enum class Extent { one_key, whole_node };

  struct Verdict {
    Time at = 0;
    bool authentic = true;
  };

  void fetch_node(Stage& stage, Extent extent, Time at);
  Task<Time> fetch_after(Completion& written, Stage& stage, Extent extent, Time at);
  void issue_reads(Stage& stage, Extent extent, Time at);
  Task<Verdict> open_leaf(Stage& leaf, TrailerStore::Line trailer, Time key_at,
                          const EarlyRelease* release = nullptr);

  CipherJob job_for(const Stage& stage, Operation operation, Time key_at, Time data_at) const;
  CipherJob job_for_key(const Stage& stage, Time key_at) const;
  crypto::Block take_key(const Stage& stage) const;
  void mask_afresh(const Stage& stage);
  // Completes a leaf's ciphertext from its trailer.
  void join_trailer(const Stage& leaf, ConstBytes trailer) const;
  std::vector<std::uint8_t> make_trailer(const Stage& leaf, const crypto::Block& tag) const;
  Bytes data_of(const Stage& leaf) const { return leaf.stored.last(design_.settings.leaf); }
  Traffic traffic_of(const Stage& stage) const { return traffic_at(stage.level, layout_.depth()); }

  const Design& design_;
  const Layout& layout_;
  const Ciphers& ciphers_;
  Port& port_;
  Masking masking_;
  KeyTreeImage image_;
  Random random_;
  Time lookup_time_;
  std::vector<crypto::Block> roots_;
  KeyCache keys_;
  TrailerStore trailers_;
  // By node number, the latest write that has yet to rewrite that node.
  boost::unordered_flat_map<std::uint64_t, Completion*> last_writer_;
};

}  // namespace memgrove::protection
