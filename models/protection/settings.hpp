#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/parameters.hpp"
#include "base/units.hpp"
#include "protection/hardware/core_masking.hpp"

namespace memgrove::protection {

enum class Counters { automatic, none, plain, split, vault, morphable };
inline constexpr std::array counters_names{"auto", "none", "plain", "split", "vault", "morphable"};
enum class Recovery { automatic, none, crystalor, scue, anubis };
inline constexpr std::array recovery_names{"auto", "none", "crystalor", "scue", "anubis"};
enum class LeafCheck { automatic, use, recovery };
enum class Initial { automatic, fresh, aged };
enum class Update { lazy, eager };
enum class Release { verified, early };
enum class Method { real, fixed_latency };
enum class Clocks { scaled, one };
enum class Lockstep { off, on };

class RtlProvider;

inline constexpr std::uint64_t largest_protected_size = pib;
inline constexpr std::uint64_t default_protected_size = 256 * mib;
// Of each key in a key tree.
inline constexpr std::uint64_t node_key_bytes = 16;

// What is stored in memory, and how. Design fills in whatever is left automatic.
struct ProtectionSettings {
  std::string scheme = "elm2";
  std::optional<std::uint64_t> size{};
  std::optional<std::uint64_t> depth{};
  std::optional<std::uint64_t> arity{};
  std::uint64_t leaf = 64;
  std::uint64_t roots = 1;
  std::optional<std::uint64_t> tag_bits{};
  std::uint64_t hash_bits = 128;
  Counters counters = Counters::automatic;
  std::uint64_t counter_bits = 56;
  std::optional<std::uint64_t> minor_bits{};
  std::optional<std::uint64_t> group{};
  Update update = Update::lazy;
  Recovery recovery = Recovery::automatic;
  LeafCheck leaf_check = LeafCheck::automatic;
  Initial initial = Initial::automatic;
  std::vector<std::uint64_t> order{1};
  std::uint64_t mask_bits = 128;

  void declare(Parameters& parameters);
};

// The hardware that carries a scheme out.
struct EngineSettings {
  std::uint64_t clock = 2 * gigahertz;
  Clocks clocks = Clocks::scaled;
  std::uint64_t max_requests = 64;
  std::uint64_t metadata_cache = 128 * kib;
  std::uint64_t cache_ways = 8;
  std::uint64_t cache_latency = 2;
  std::uint64_t tag_cache_percent = 25;
  std::optional<std::uint64_t> mac_units{};
  std::uint64_t ae_units = 1;
  std::string core = "auto";
  CoreMasking masking = CoreMasking::none;
  std::uint64_t ascon_rounds = 3;
  std::optional<Time> log_line_time{};
  Release release = Release::verified;
  Method method = Method::real;
  std::vector<std::string> rtl{"none"};
  Lockstep lockstep = Lockstep::off;
  // Builds what `rtl` names.
  std::shared_ptr<RtlProvider> rtl_provider{};

  void declare(Parameters& parameters);

  // `core`, or what auto comes to. Only AES has architectures that depend on the masking, and for
  // it this throws InputError if the masking lacks the one asked for.
  std::string resolved_core(bool for_aes) const;

  std::uint64_t tag_cache_bytes() const { return metadata_cache * tag_cache_percent / 100; }
  std::uint64_t tree_cache_bytes() const { return metadata_cache - tag_cache_bytes(); }
  Time lookup_time() const {
    return metadata_cache == 0 ? 0 : cycles_to_time(cache_latency, clock);
  }
};

}  // namespace memgrove::protection
