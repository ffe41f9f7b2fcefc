#pragma once

#include <algorithm>
#include <boost/crc.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "crypto/backend.hpp"

namespace memgrove::protection {

// The keys that an engine keeps on chip, drawn from the seed. Modes that name the same key share
// it.
class KeyStore {
 public:
  struct Key {
    std::string name;
    std::size_t bytes;
  };

  explicit KeyStore(std::uint64_t seed) : seed_(seed) {}
  // For a test vector: a mode gets this key, whatever it asks for.
  KeyStore(std::vector<std::uint8_t> given, crypto::Backend computed_by)
      : backend(computed_by), given_(std::move(given)) {}

  // The keys, one after another.
  std::vector<std::uint8_t> draw(const std::vector<Key>& keys) {
    if (given_) {
      return *given_;
    }
    std::vector<std::uint8_t> drawn;
    for (const Key& key : keys) {
      reserve(key);
      boost::crc_32_type name;
      name.process_bytes(key.name.data(), key.name.size());
      drawn.resize(drawn.size() + key.bytes);
      Random(seed_, Stream::cipher_keys, name.checksum()).fill(Bytes(drawn).last(key.bytes));
    }
    return drawn;
  }

  // Counts a value that hardware computes from the keys once and keeps.
  void reserve(const Key& key) { sizes_[key.name] = std::max(sizes_[key.name], key.bytes); }

  std::uint64_t bits() const {
    std::uint64_t total = 0;
    for (const auto& [name, bytes] : sizes_) {
      total += 8 * bytes;
    }
    return total;
  }

  const crypto::Backend backend = crypto::best_backend();

 private:
  std::uint64_t seed_ = 0;
  std::optional<std::vector<std::uint8_t>> given_;
  std::map<std::string, std::size_t> sizes_;
};

}  // namespace memgrove::protection
