#pragma once

#include <cstring>

#include "base/prefetch.hpp"
#include "protection/nonce_tree/counter_pool.hpp"
#include "protection/nonce_tree/sealer.hpp"
#include "protection/tag.hpp"
#include "protection/tree_image.hpp"

namespace memgrove::protection {

class NonceTreeImage : public TreeImage {
 public:
  NonceTreeImage(const Design& design, Sealer& sealer)
      : TreeImage(design.layout),
        layout_(design.layout),
        formats_(CounterFormat::of_levels(design.settings)),
        sealer_(sealer),
        zeros_(design.settings.leaf) {
    pools_.emplace_back(design.settings, design.seed);
    for (unsigned height = 1; height < layout_.depth(); ++height) {
      const unsigned level = layout_.depth() - 1 - height;
      if (layout_.arity(level) != layout_.arity(level + 1)) {
        pools_.emplace_back(design.settings, design.seed, height);
      }
    }
  }

  // Lets the host start to fetch the counters from which a leaf and its parent were sealed.
  void expect(std::uint64_t leaf) const {
    for (unsigned height = 1; height <= std::min(2U, layout_.depth()); ++height) {
      const ConstBytes counters =
          counters_of(layout_.depth() - height, layout_.ancestor(leaf, height));
      prefetch(&counters.front());
      prefetch(&counters.back());
    }
  }

 private:
  void initial_leaf(std::uint64_t leaf, Bytes data, Bytes trailer) override {
    const std::uint64_t counter = initial_counter(layout_.depth(), leaf);
    store_tag(sealer_.leaf_tag(Operation::seal, leaf, counter, data, zeros_), trailer);
  }

  void initial_node(unsigned level, std::uint64_t index, Bytes node) override {
    const ConstBytes counters = counters_of(level, index);
    std::memcpy(node.data(), counters.data(), counters.size());
    store_tag(sealer_.node_tag(level, index, initial_counter(level, index), node),
              node.subspan(counters.size()));
  }

  // A root is a plain counter, whose value changes nothing, so it starts at zero.
  std::uint64_t initial_counter(unsigned level, std::uint64_t index) const {
    if (level == 0) {
      return 0;
    }
    return formats_[level - 1].value(counters_of(level - 1, layout_.parent(level, index)),
                                     layout_.position(level, index));
  }

  ConstBytes counters_of(unsigned level, std::uint64_t index) const {
    const std::size_t height = layout_.depth() - 1 - level;
    return pools_[std::min(height, pools_.size() - 1)].counters_of(
        layout_.address_of(level, index));
  }

  const Layout& layout_;
  std::vector<CounterFormat> formats_;
  Sealer& sealer_;
  // From the lowest level up. The last serves all higher levels.
  std::vector<CounterPool> pools_;
  std::vector<std::uint8_t> zeros_;
};

}  // namespace memgrove::protection
