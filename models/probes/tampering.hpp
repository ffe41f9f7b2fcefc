#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "probes/bus_probe.hpp"
#include "probes/tamper_settings.hpp"
#include "protection/field.hpp"

namespace memgrove::probes {

// A way of altering memory. docs/attacks.md describes each.
struct Attack {
  enum class Move {
    spoof,
    splice,
    replay_leaf,
    replay_tag,
    replay,
    replay_path,
    replay_image,
    replay_balanced,
    flip
  };

  // All that there are, and the one of a name.
  static std::vector<Attack> all();
  static Attack named(std::string_view name);
  std::string name() const;

  Move move;
  protection::Field::Kind flipped{};
};

// Works out how an attack alters memory, from the layout and from what the probe can see.
class Tamperer {
 public:
  using Anatomy = std::function<protection::Fields(std::uint64_t leaf)>;

  struct Target {
    std::uint64_t leaf;
    // The leaf that a splice copies.
    std::uint64_t donor;
    // Where a flip falls. If empty, it is at any level.
    std::optional<unsigned> level{};
  };

  struct Alteration {
    Address address;
    std::vector<std::uint8_t> bytes;
  };
  struct Plan {
    std::vector<Alteration> alterations{};
    // Of a flip.
    std::optional<unsigned> level{};

    bool touches(Address line) const;
  };

  Tamperer(BusProbe& probe, const protection::Layout& layout, Anatomy anatomy, std::uint64_t seed);

  // Whether the design has what the attack alters.
  bool applies(const Attack& attack, std::optional<unsigned> level = {}) const;
  // Throws InputError if it has not.
  Target target_of(const TamperSettings& script) const;
  // A replay goes back to when the probe began to record.
  Plan plan(const Attack& attack, const Target& target);
  // Returns how many bytes have changed.
  std::uint64_t strike(const Plan& plan);

 private:
  std::vector<protection::Field> fields(std::uint64_t leaf, protection::Field::Kind kind,
                                        std::optional<unsigned> level) const;
  Plan flip(protection::Field::Kind kind, const Target& target);
  Plan replay(Attack::Move move, std::uint64_t leaf);
  Alteration balanced_counters(std::uint64_t leaf);

  BusProbe& probe_;
  const protection::Layout& layout_;
  Anatomy anatomy_;
  Random random_;
};

}  // namespace memgrove::probes
