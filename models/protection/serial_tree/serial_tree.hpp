#pragma once

#include <bitset>
#include <boost/container/small_vector.hpp>

#include "protection/serial_tree/links.hpp"
#include "protection/trailer_store.hpp"
#include "protection/tree_image.hpp"

namespace memgrove::protection {

// The TEC, Merkle and Bonsai trees. A path is fetched at once, but some work along it is in series:
// a sealed node must be opened before its child, and a hashed block hashed before its parent.
//
// A block has one copy on chip, which the request that fetched it verifies. Its link changes only
// while that copy is trusted, and the copy stays until the port has the new version. So whatever
// is fetched is the version that its link vouches for.
class SerialTree : public Scheme {
 public:
  SerialTree(const Design& design, const Ciphers& ciphers, Port& port);

  Task<Outcome> read(Transfer transfer, Time at, const EarlyRelease* release) override;
  Task<Outcome> write(Transfer transfer, Time at) override;
  bool needs_tidying() const override {
    return nodes_.has_victims() || (trailers_ && trailers_->has_victims());
  }
  Task<Time> tidy(Time at) override;
  bool evict() override;
  void lose_power() override;
  void renew() override { std::ranges::fill(roots_, image_.initial_link(0)); }
  Fields fields_of(std::uint64_t leaf) const override { return links_.fields_of(leaf); }
  bool debug_access(const Transfer& transfer, bool is_write) override;
  Piece piece_at(Address address) override { return image_.piece_at(address); }
  Storage storage() const override { return links_.storage(); }
  std::uint64_t dirty_entries() const override {
    return nodes_.dirty_entries() + (trailers_ ? trailers_->dirty_entries() : 0);
  }

 private:
  // Counters start at zero, and nothing binds a hash to an address but its place in its parent. So
  // the hashed blocks of one level are all alike, and the root takes one hash for each level.
  class Image : public TreeImage {
   public:
    Image(const Design& design, const Ciphers& ciphers, const Links& links);

    const Link& initial_link(unsigned level) const { return links_by_level_[level]; }

   private:
    void initial_leaf(std::uint64_t leaf, Bytes data, Bytes trailer) override;
    void initial_node(unsigned level, std::uint64_t index, Bytes node) override;
    // Leaves the block in `buffer_`, unsealed.
    Links::View fill(unsigned level);
    crypto::Block seal(unsigned level, std::uint64_t index, const Links::View& block) const;

    const Layout& layout_;
    const Ciphers& ciphers_;
    const Links& links_;
    std::vector<Link> links_by_level_;
    std::vector<std::uint8_t> buffer_;
  };

  struct BlockState {
    // 1,024 hashes of 128 bits.
    static constexpr std::size_t most_lines = 256;

    unsigned level = 0;
    std::uint64_t index = 0;
    // It and all its ancestors have verified.
    Completion trusted{};
    // Open from when a new version is taken until the port has it.
    Completion settled{};
    Time changed_at = 0;
    std::bitset<most_lines> changed_lines{};
  };
  using BlockCache = MetadataCache<BlockState>;
  using Block = BlockCache::Entry;

  // What one request does to one block.
  struct Step {
    BlockCache::Ref block;
    Traffic kind;
    bool fetched;
    // Null at the top of the path, where the link is a root or is not needed.
    Block* parent = nullptr;
    TrailerStore::Line trailer{};
    CipherJob job{};
  };

  // A path from its target upwards, and after it any siblings that an overflow drags in.
  struct Batch {
    boost::container::small_vector<Step, 12> steps;
    std::size_t path_length = 0;
    // How many steps, from the target up, get a new link.
    std::size_t renewed = 0;
    // When the metadata cache has been looked up.
    Time start = 0;
    Outcome outcome{};
  };

  // A read that wants its data before the verdict.
  struct Hurry {
    Transfer transfer;
    const EarlyRelease& release;
  };

  // A leaf and the nodes above it, by level, as debug access has verified them.
  struct PeekedPath {
    PeekedPath(unsigned depth, bool for_new_hashes)
        : rehashes(for_new_hashes), buffers(depth + 1), blocks(depth + 1) {}

    bool ends_at(const Block* node) const { return node != nullptr && (node->dirty || !rehashes); }

    bool rehashes;
    std::vector<std::vector<std::uint8_t>> buffers;
    std::vector<Links::View> blocks;
    Link leaf_link;
  };

  enum class Intent { read, change, replace };

  // Getting blocks on chip, and verifying them.
  void gather_path(Batch& batch, unsigned level, std::uint64_t index, Intent intent, Time at);
  Step& add_step(Batch& batch, unsigned level, std::uint64_t index, Traffic kind, Time at,
                 bool wanted = true);
  // Verifies the steps from `first` on, each of whose parents is later or is trusted.
  Task<Time> verify(Batch& batch, std::size_t first, const Hurry* hurry = nullptr);
  Task<Time> open(const Batch& batch, Step& step, const Hurry* hurry);
  void accept(Step& step, Time at);

  // Writing them.
  Task<Outcome> rewrite(unsigned level, std::uint64_t index, const Transfer* patch, Time at);
  bool gather_siblings(Batch& batch, std::uint64_t& gathered);
  Task<Time> reseal(Batch& batch, std::size_t sealed, const Transfer* patch, Completion& accepted);
  Task<Time> rehash(Batch& batch, Step& step, Time may_leave_at, Completion& accepted);
  void advance_counter(const Batch& batch, const Step& step);
  void apply(const Transfer& patch, Block& leaf) const;
  static void note_change(Block& block, CounterFormat::Range bytes, Time at);

  // Debug access.
  bool peek_path(std::uint64_t leaf, PeekedPath& path);
  bool poke_hashed(std::uint64_t leaf, const PeekedPath& path);

  Link link_of(const Step& step) const {
    const Block& block = *step.block;
    return step.parent != nullptr ? links_.link_in(plain_of(*step.parent), block.level, block.index)
                                  : roots_[block.index];
  }
  Links::View view_of(Block& block) const { return links_.view(block.level, block.bytes); }
  Bytes plain_of(Block& block) const { return view_of(block).plain; }
  Block* find(unsigned level, std::uint64_t index) const {
    return (level == layout_.depth() ? leaves_ : nodes_).find(layout_.number_of(level, index));
  }

  const Design& design_;
  const Layout& layout_;
  const Ciphers& ciphers_;
  Port& port_;
  Links links_;
  Image image_;
  Time lookup_time_;
  std::vector<Link> roots_;
  BlockCache nodes_;
  // Leaves are on chip only while a request holds them.
  BlockCache leaves_;
  // The leaf read last, which a read that begins before it has verified can share.
  BlockCache::Ref last_read_;
  std::optional<TrailerStore> trailers_;
};

}  // namespace memgrove::protection
