#pragma once

#include "protection/catalogue.hpp"
#include "protection/layout.hpp"
#include "protection/settings.hpp"

namespace memgrove::protection {

// What an engine does once a tag has failed to verify.
enum class Response { lock, rekey, rebuild };

class CounterFormat;

// Settings that make sense together, with nothing left automatic, and the layout they lead to.
class Design {
 public:
  // Throws InputError with the key and the reason.
  Design(const ProtectionSettings& wanted, const EngineSettings& hardware, std::uint64_t run_seed);

  std::uint64_t tag_bytes() const { return definition.tagged ? *settings.tag_bits / 8 : 0; }
  std::uint64_t hash_bytes() const { return settings.hash_bits / 8; }
  // The masks that a key-tree node or leaf carries.
  std::uint64_t mask_bytes(unsigned level) const;

  // Of the nodes next to the leaves, if they hold counters.
  CounterFormat lowest_counters() const;
  // Whether children share part of their counters, so that one's write can change the others'.
  bool has_overflows() const {
    return settings.counters != Counters::none && settings.counters != Counters::plain;
  }

  // Whether recovery makes a new tree.
  bool rebuilds() const {
    return settings.recovery == Recovery::crystalor || settings.recovery == Recovery::scue;
  }
  // Whether recovery checks a hash that is kept on chip, which takes a unit of its own.
  bool has_recovery_tag() const {
    return settings.recovery == Recovery::crystalor || settings.recovery == Recovery::anubis;
  }
  Response response() const;
  // Anubis's table, which follows the tree. It has room for every cached node and every request.
  std::uint64_t shadow_entries() const { return shadow_entries_in(layout); }
  std::uint64_t shadow_entry_bytes() const;

  const SchemeDefinition& definition;
  const ProtectionSettings settings;
  const EngineSettings engine;
  const std::uint64_t seed;
  const Layout layout;

 private:
  Layout lay_out() const;
  std::uint64_t node_bytes(unsigned level) const;
  std::uint64_t shadow_entries_in(const Layout& tree) const;
};

}  // namespace memgrove::protection
