#pragma once

#include <span>
#include <string_view>

#include "protection/modes/mode.hpp"
#include "protection/settings.hpp"

namespace memgrove::protection {

enum class Tree { none, nonce, key, tec, merkle, bonsai };

// A named scheme is a choice of parts.
struct SchemeDefinition {
  std::string_view name;
  std::string_view summary;
  Tree tree = Tree::none;
  ModeFactory* leaf_mode = nullptr;
  ModeFactory* node_mode = nullptr;
  bool tagged = true;
  std::uint64_t tag_bits = 64;
  std::uint64_t widest_tag_bits = 128;
  Counters counters = Counters::none;
  Recovery recovery = Recovery::none;
  // A leaf is decrypted with its stored tag, which must therefore be whole.
  bool tag_is_iv = false;
  // Leaves and nodes have the same mode, and can share its unit.
  bool one_unit = false;

  bool protects() const { return leaf_mode != nullptr; }
  // What it claims. With a tree, it also detects replay.
  bool encrypts() const { return protects() && tree != Tree::merkle; }
  bool authenticates() const { return tagged || tree != Tree::none; }

  // What follows from its tree.
  bool is_serial() const {
    return tree == Tree::tec || tree == Tree::merkle || tree == Tree::bonsai;
  }
  // Every node is counters and a tag.
  bool has_tagged_nodes() const { return tree == Tree::nonce || tree == Tree::tec; }
  bool has_counters() const { return has_tagged_nodes() || tree == Tree::bonsai; }
  bool uses_aes() const {
    return tree == Tree::none || tree == Tree::nonce || tree == Tree::bonsai;
  }
};

std::span<const SchemeDefinition> scheme_catalogue();

// For a scheme outside this library, before main. Throws InputError if the name is taken.
void add_scheme(const SchemeDefinition& definition);

// Throws InputError for an unknown name.
const SchemeDefinition& find_scheme(std::string_view name);

}  // namespace memgrove::protection
