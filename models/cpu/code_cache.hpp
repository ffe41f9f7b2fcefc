#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <span>
#include <vector>

#include "cpu/isa/instruction.hpp"
#include "cpu/port.hpp"
#include "cpu/translations.hpp"

namespace memgrove::cpu {

class Interpreter;
struct CodeLine;

// A decoded instruction, or the end of a block, which only leads on to `pc`.
struct Step {
  // Runs from `step` for at most `budget` instructions, and returns what is left of it.
  using Handler = std::uint64_t (*)(Interpreter&, Step* step, std::uint64_t budget);

  Handler handler;
  Address pc;
  CodeLine* line;  // That of its last byte.
  isa::Instruction instruction{};
  std::uint32_t arrivals = 0;  // By a jump in the interpreter.
  Step* link = nullptr;        // Where it jumps, once that is known and if that is fixed.

  // The ways into a translation that starts here, for when fetch is in its line and in another.
  struct {
    const std::uint8_t* in_line = nullptr;
    const std::uint8_t* from_afar = nullptr;
  } host_code{};
};

// One line of code as it was fetched, and what has been decoded of it.
struct CodeLine {
  Address address;
  Address physical;
  std::array<std::uint8_t, line_bytes> bytes;
  const CacheDirectory::Entry* entry;  // Where the cache last had it.
  std::vector<std::vector<Step>> blocks{};
  std::array<Step*, line_bytes / 2> steps{};
  // The instruction that starts in the previous line, and the half that was found there.
  Step* straddler = nullptr;
  std::uint32_t straddler_start = 0;
};

// Fetches instructions and keeps them decoded. The port is read whenever fetch moves to another
// line, and what runs is always what the port gave, so the keeping has no effect on the model.
class CodeCache {
 public:
  // Decoded code is dropped when it covers this many lines.
  static constexpr std::size_t most_lines = 2 * mib / line_bytes;

  struct Handlers {
    std::span<const Step::Handler> by_opcode;
    Step::Handler end_of_block;
  };

  CodeCache(Port& port, Translations& translations, Handlers handlers)
      : port_(port),
        directory_(port.lines().directory),
        translations_(translations),
        handlers_(handlers) {}

  // Moves fetch to `pc`. Steps from earlier calls may be gone.
  Step* fetch(Address pc);

  // Moves fetch to a step that fetch() gave before, if its line is still where it was then.
  bool try_refetch(const Step& step) {
    if (step.line != current_) {
      if (step.line->entry->key != step.line->physical / line_bytes) {
        return false;
      }
      directory_.touch(
          static_cast<CacheDirectory::Slot>(step.line->entry - &directory_.entry_at(0)));
      current_ = step.line;
    }
    return true;
  }

  // What fetch() lately gave for `pc`, or null.
  Step* recent(Address pc) const {
    Step* step = recent_[pc / 2 % recent_.size()];
    return step != nullptr && step->pc == pc ? step : nullptr;
  }

  // The next fetch() is for the target of `step`, if not null, and sets its link.
  void link_next_fetch(Step* step) { unlinked_ = step; }

  // The next fetch() reads the port, wherever it is.
  void leave_line() { current_ = nullptr; }
  void clear();
  std::uint64_t clearings() const { return clearings_; }

  bool ends_block(const Step& step) const { return step.handler == handlers_.end_of_block; }

  // For host code, which does the work of try_refetch() and recent().
  CacheDirectory& directory() const { return directory_; }
  CodeLine* const& current() const { return current_; }
  const auto& recent_steps() const { return recent_; }

 private:
  void enter(Address pc);
  std::uint32_t halfword_at(Address pc) const;
  bool straddles(Address pc) const;
  Step* fetch_straddler(Address pc);
  Step* decode_block(Address start);
  Step step_for(std::uint32_t bits, Address pc) const;
  Step end_of_block(Address pc) const { return {handlers_.end_of_block, pc, current_}; }

  Port& port_;
  CacheDirectory& directory_;
  Translations& translations_;
  Handlers handlers_;
  CodeLine* current_ = nullptr;
  Step* unlinked_ = nullptr;
  std::uint64_t clearings_ = 0;
  boost::unordered_flat_map<Address, std::unique_ptr<CodeLine>> known_;
  std::array<Step*, 4096> recent_{};
};

}  // namespace memgrove::cpu
