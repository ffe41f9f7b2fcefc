#pragma once

#include <optional>

#include "protection/trailer_store.hpp"
#include "protection/tree_image.hpp"

namespace memgrove::protection {

// The baselines that encrypt each leaf under its address alone, with or without a tag. Nothing on
// chip follows the writes, so an old leaf is as good as a new one.
class Treeless : public Scheme {
 public:
  Treeless(const Design& design, const Ciphers& ciphers, Port& port);

  Task<Outcome> read(Transfer transfer, Time at, const EarlyRelease* release) override;
  Task<Outcome> write(Transfer transfer, Time at) override;
  bool needs_tidying() const override { return trailers_ && trailers_->has_victims(); }
  Task<Time> tidy(Time at) override;
  bool evict() override { return trailers_ && trailers_->evict(); }
  void lose_power() override;
  bool debug_access(const Transfer& transfer, bool is_write) override;
  Piece piece_at(Address address) override { return image_.piece_at(address); }
  Fields fields_of(std::uint64_t leaf) const override { return {design_, leaf}; }
  Storage storage() const override;
  std::uint64_t dirty_entries() const override {
    return trailers_ ? trailers_->dirty_entries() : 0;
  }

 private:
  class Image : public TreeImage {
   public:
    explicit Image(const Treeless& scheme) : TreeImage(scheme.design_.layout), scheme_(scheme) {}

   private:
    void initial_leaf(std::uint64_t leaf, Bytes data, Bytes trailer) override;
    void initial_node(unsigned /*level*/, std::uint64_t /*index*/, Bytes /*node*/) override {}

    const Treeless& scheme_;
  };

  Task<Outcome> serve(Operation operation, Transfer transfer, Time at, const EarlyRelease* release);
  CipherJob job_for(Operation operation, std::uint64_t leaf, Bytes stored, Bytes plain) const;

  const Design& design_;
  const Ciphers& ciphers_;
  Port& port_;
  Image image_;
  std::optional<TrailerStore> trailers_;
};

}  // namespace memgrove::protection
