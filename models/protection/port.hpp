#pragma once

#include <optional>
#include <vector>

#include "protection/cipher_job.hpp"

namespace memgrove::protection {

// Why memory is accessed. `counters` is the tree level next to the leaves, and `tree` the rest.
// `shadow` is Anubis's table.
enum class Traffic { data, tags, counters, tree, reencryption, shadow };
inline constexpr std::size_t traffic_kinds = 6;

// For a node or leaf of a tree of this depth.
constexpr Traffic traffic_at(unsigned level, unsigned depth) {
  if (level == depth) {
    return Traffic::data;
  }
  return level + 1 == depth ? Traffic::counters : Traffic::tree;
}

// For the tag of a leaf that is accessed for this reason.
constexpr Traffic tag_traffic(Traffic leaf) {
  return leaf == Traffic::data ? Traffic::tags : leaf;
}

// All that a scheme can ask of the engine. A port either adds the end of the work to the
// Completion at once, or opens it and closes it in a later call of its own. Accesses to one address
// take effect in the order of these calls, whatever their instants.
class Port {
 public:
  virtual ~Port() = default;

  // `data` must stay in place until it has arrived.
  virtual void read(Traffic kind, Address address, Bytes data, Time at, Completion& arrived) = 0;
  // `data` is copied. A write ends when memory has accepted it.
  virtual void write(Traffic kind, Address address, ConstBytes data, Time at,
                     Completion& accepted) = 0;
  // The job and its buffers must stay in place until `job.done`.
  virtual void submit(CipherJob& job) = 0;

  // Ends at `at`. Whoever awaits it where the power can fail is resumed only then.
  virtual void wait(Time at, Completion& reached) { reached.include(at); }

  // The lines that may differ from the initial image, if memory can tell. It takes no time.
  virtual std::optional<std::vector<Address>> touched_lines() { return std::nullopt; }

  // Debug access, which takes no time and is not counted.
  virtual bool peek(Address address, Bytes data) = 0;
  virtual bool poke(Address address, ConstBytes data) = 0;
};

}  // namespace memgrove::protection
