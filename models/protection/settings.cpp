#include "protection/settings.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/errors.hpp"
#include "protection/catalogue.hpp"
#include "protection/hardware/unit_design.hpp"

namespace memgrove::protection {

void ProtectionSettings::declare(Parameters& parameters) {
  std::vector<std::string> schemes;
  for (const SchemeDefinition& definition : scheme_catalogue()) {
    schemes.emplace_back(definition.name);
  }
  parameters.declare("protection.scheme", scheme, schemes, "How memory is protected.");
  parameters.declare("protection.size", size, Range::size(line_bytes, largest_protected_size),
                     "Protected data. Auto is what protection.depth covers, or else " +
                         format_size(default_protected_size) + ".");
  parameters.declare("protection.depth", depth, Range::count(0, 48, "levels"),
                     "Levels of tree nodes in memory. Auto is the fewest that cover the size.");
  parameters.declare("protection.arity", arity, Range::count(2, 1024, "children").powers_of_two(),
                     "Children of a node. Auto is the most whose counters and tag, keys or hashes "
                     "fit in one line. VAULT and morphable counters fix their own.");
  parameters.declare("protection.leaf", leaf, Range::size(line_bytes, 4 * kib).powers_of_two(),
                     "Data under one tag. A smaller write reads, changes and rewrites the leaf.");
  parameters.declare("protection.roots", roots, Range::count(1, mib, "roots"),
                     "The most counters or keys kept on chip, each the root of its own tree.");
  parameters.declare("protection.tag_bits", tag_bits, Range::count(8, 128, "bits").multiples_of(8),
                     "Stored part of each tag. Auto is 64, or 128 for MEAS, SUNDAE and AES-LBBB.");
  parameters.declare("protection.hash_bits", hash_bits,
                     Range::count(8, 128, "bits").multiples_of(8),
                     "Stored part of each hash in a Merkle or Bonsai tree.");
  parameters.declare("protection.counters", counters,
                     {counters_names.begin(), counters_names.end()},
                     "Counter format. Auto is split for Crystalor and Bonsai, none for MEAS and "
                     "Merkle, else plain.");
  parameters.declare("protection.counter_bits", counter_bits, Range::count(4, 64, "bits"),
                     "Width of a plain counter, or of major and minor together.");
  parameters.declare("protection.minor_bits", minor_bits, Range::count(1, 16, "bits"),
                     "Width of the minor part of a split counter. Auto is 8, or 7 for Bonsai.");
  parameters.declare("protection.group", group, Range::count(2, 1024, "children").powers_of_two(),
                     "Split counters that share a major. Auto is 8, or the arity if that is less. "
                     "For Bonsai it is the counters of a lowest node, and auto fills a line.");
  parameters.declare("protection.update", update, {"lazy", "eager"},
                     "Whether a parent's counter advances when a changed node leaves the cache, or "
                     "up to the root on every write. MEAS always rewrites its whole path.");
  parameters.declare("protection.recovery", recovery,
                     {recovery_names.begin(), recovery_names.end()},
                     "What is kept current for crash recovery. Auto follows the scheme.");
  parameters.declare("protection.leaf_check", leaf_check, {"auto", "use", "recovery"},
                     "Whether a rebuilt tree's leaves are verified only at their next use, or all "
                     "during recovery. Auto is recovery for SCUE, which is unsafe without it.");
  parameters.declare(
      "protection.initial", initial, {"auto", "fresh", "aged"},
      "Counters start at zero, or as after long use. Auto is aged, but fresh for "
      "SCUE, TEC and the hash trees, and wherever attack or crash may rebuild the tree.");
  parameters.declare("protection.order", order, Range::count(1, 8),
                     "MEAS's protection order d, for d - 1 masks in each node: one value, or one "
                     "per level from the top node to the leaves.");
  parameters.declare("protection.mask_bits", mask_bits,
                     Range::count(64, 128, "bits").powers_of_two(), "Width of a MEAS mask.");
}

void EngineSettings::declare(Parameters& parameters) {
  parameters.declare("engine.clock", clock, Range::frequency(megahertz, 100 * gigahertz),
                     "Clock of a stage that does one AES round.");
  parameters.declare("engine.clocks", clocks, {"scaled", "one"},
                     "Whether each unit's clock scales with its synthesised critical path, or all "
                     "run at engine.clock.");
  parameters.declare("engine.max_requests", max_requests, Range::count(1, 1024, "requests"),
                     "Requests in progress at once, each with the write-backs that it causes.");
  parameters.declare("engine.metadata_cache", metadata_cache, Range::size(0, 64 * mib),
                     "On-chip cache for tree nodes or keys, and for leaf tags; 0 for none.");
  parameters.declare("engine.cache_ways", cache_ways, Range::count(1, 64, "entries"),
                     "Entries in a set of the metadata cache.");
  parameters.declare("engine.cache_latency", cache_latency, Range::count(0, 1000, "engine cycles"),
                     "Time to look up a whole path in the metadata cache.");
  parameters.declare("engine.tag_cache_percent", tag_cache_percent, Range::count(0, 100, "percent"),
                     "Share of the metadata cache that holds lines of leaf tags.");
  parameters.declare(
      "engine.mac_units", mac_units, Range::count(0, 64, "units"),
      "Units for tree nodes (MAC, or MEAS's ENC). With 0, SUNDAE and AES-LBBB do nodes on their "
      "leaf units. Auto is one per level, but for these two 0, or 1 with recovery.");
  parameters.declare("engine.ae_units", ae_units, Range::count(1, 64, "units"),
                     "Units for leaves.");
  parameters.declare("engine.core", core, core_choices(),
                     "Architecture of the cipher cores: unrolled and pipelined, one round a cycle, "
                     "or one byte a cycle. It may also name a core of your own. Auto is the "
                     "fastest that engine.masking has.");
  parameters.declare("engine.masking", masking, masking_names(),
                     "Masking of the AES and Ascon cores: domain-oriented of order 1 to 3, or a "
                     "threshold implementation of AES.");
  parameters.declare("engine.rtl", rtl, rtl_choices(),
                     "What runs as Verilated RTL: the cipher cores, whole units with their cores, "
                     "or the blocks listed.");
  parameters.declare(
      "engine.lockstep", lockstep, {"off", "on"},
      "Compare each job in RTL with its C++ twin, and stop at the first difference.");
  parameters.declare("engine.ascon_rounds", ascon_rounds, Range::count(1, 8, "rounds"),
                     "Ascon rounds in one cycle, if it is not masked.");
  parameters.declare("engine.log_line_time", log_line_time, Range::duration(0, 100 * microsecond),
                     "Time to write 64 bytes to a recovery's on-chip redo log. Auto is the time of "
                     "a line on the memory bus.");
  parameters.declare("engine.release", release, {"verified", "early"},
                     "When read data leaves the engine. Early is as soon as it is decrypted, so a "
                     "program may act on forged data before the alarm.");
  parameters.declare("engine.method", method, {"real", "fixed-latency"},
                     "Fixed-latency is the Crystalor paper's method, for comparison: it protects "
                     "nothing, moves no metadata, and adds the time to verify or update a path.");
}

std::string EngineSettings::resolved_core(bool for_aes) const {
  const MaskingDescription& masked = describe(for_aes ? masking : CoreMasking::none);
  if (core == "auto") {
    return std::string(masked.architectures.front());
  }
  if (std::ranges::contains(describe(CoreMasking::none).architectures, core) &&
      !std::ranges::contains(masked.architectures, core)) {
    throw InputError("engine.core: there is no {} core with engine.masking {}; use auto, {}", core,
                     masked.name, fmt::join(masked.architectures, " or "));
  }
  return core;
}

}  // namespace memgrove::protection
