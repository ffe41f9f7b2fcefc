#include <boost/endian/buffers.hpp>
#include <cstring>

#include "base/errors.hpp"
#include "trace/readers.hpp"

namespace memgrove::trace {
namespace {

using Kind = Access::Kind;

// Keeps the room that the list of accesses has grown to.
void clear(Instruction& instruction) {
  instruction.pc.reset();
  instruction.sources = {};
  instruction.destinations = {};
  instruction.accesses.clear();
  instruction.bubbles_before = 0;
}

// bubbles load [write-back]
// The bubbles come on top of the load. The write-back is no instruction.
class RamulatorCpuReader : public LineReader<Instruction> {
 public:
  using LineReader::LineReader;

 private:
  void parse(Scanner& text, Instruction& instruction) override {
    clear(instruction);
    instruction.bubbles_before = text.decimal("a count of instructions", 0, UINT32_MAX);
    instruction.accesses.push_back(
        {text.decimal_or_prefixed("a decimal or 0x address to load"), 1, Kind::load});
    if (!text.at_line_end()) {
      instruction.accesses.push_back(
          {text.decimal_or_prefixed("a decimal or 0x address to write back"), 1, Kind::writeback});
    }
  }
};

// Moves to the next line that is not one of Valgrind's own. False at the end of the input.
bool next_lackey_line(Scanner& text) {
  while (text.next_line()) {
    // Messages start with ==pid==, --pid-- or **pid**. --trace-superblocks adds the SB lines.
    const char first = text.peek();
    const bool is_message =
        (first == '=' || first == '-' || first == '*') && text.rest().substr(1).starts_with(first);
    if (!is_message && !text.take_word("sb")) {
      return true;
    }
  }
  return false;
}

// I address,size and then that instruction's L|S|M address,size
class LackeyReader : public InstructionSource {
 public:
  explicit LackeyReader(Scanner text) : text_(std::move(text)) {
    if (!next_lackey_line(text_)) {
      text_.refuse("expected a record, found only Valgrind's messages; give it --trace-mem=yes");
    }
    text_.put_back();
  }

  bool next(Instruction& instruction) override {
    if (!next_lackey_line(text_)) {
      return false;
    }
    clear(instruction);
    line_ = text_.line();
    // Where the I lines were filtered out, each access stands for an instruction.
    if (!text_.take_word("i")) {
      add_access(instruction);
      return true;
    }
    instruction.pc = take_range().address;
    while (next_lackey_line(text_)) {
      if (text_.take_word("i")) {
        text_.put_back();
        break;
      }
      add_access(instruction);
    }
    return true;
  }

  std::string position() const override { return text_.position(line_); }

 private:
  // x86's xsave makes about 36.
  static constexpr std::size_t most_accesses = 1024;

  Access take_range() {
    const Address address = text_.hexadecimal("a hexadecimal address");
    if (!text_.take_mark(',')) {
      text_.fail("a comma and a size");
    }
    const std::uint64_t size = text_.decimal("a size", 1, longest_access);
    text_.expect_line_end();
    if (address + (size - 1) < address) {
      text_.refuse("expected an access that ends below 2^64");
    }
    return {address, static_cast<std::uint32_t>(size)};
  }

  void add_access(Instruction& instruction) {
    const bool only_loads = text_.take_word("l");
    const bool only_stores = !only_loads && text_.take_word("s");
    if (!only_loads && !only_stores && !text_.take_word("m")) {
      text_.fail("I, L, S or M");
    }
    const Access range = take_range();
    if (!only_stores) {
      instruction.accesses.push_back({range.address, range.size, Kind::load});
    }
    if (!only_loads) {
      instruction.accesses.push_back({range.address, range.size, Kind::store});
    }
    if (instruction.accesses.size() > most_accesses) {
      text_.refuse(fmt::format("expected at most {} accesses by one instruction", most_accesses));
    }
  }

  Scanner text_;
  std::uint64_t line_ = 0;
};

struct ChampsimRecord {
  using Word = boost::endian::little_uint64_buf_t;

  Word pc;
  std::uint8_t is_branch;
  std::uint8_t is_taken;
  std::array<std::uint8_t, 2> destinations;
  std::array<std::uint8_t, 4> sources;
  std::array<Word, 2> stores;
  std::array<Word, 4> loads;

  static ChampsimRecord at_start_of(std::string_view bytes) {
    ChampsimRecord record;
    std::memcpy(&record, bytes.data(), sizeof record);
    return record;
  }

  // The format has no signature. Text fails this, and so, within a few records, do the 96-byte
  // records of ChampSim's CloudSuite traces.
  bool is_plausible() const { return pc.value() != 0 && is_branch <= 1 && is_taken <= 1; }
};
static_assert(sizeof(ChampsimRecord) == 64);

class ChampsimReader : public InstructionSource {
 public:
  explicit ChampsimReader(Input input) : input_(std::move(input)) {}

  bool next(Instruction& instruction) override {
    if (input_.window().size() < sizeof(ChampsimRecord) && !load_records()) {
      return false;
    }
    const auto record = ChampsimRecord::at_start_of(input_.window());
    if (!record.is_plausible()) {
      refuse_next(
          "expected a 64-byte ChampSim record, with an instruction's address and branch flags of "
          "0 or 1");
    }
    input_.drop(sizeof record);
    ++records_;

    clear(instruction);
    instruction.pc = record.pc.value();
    instruction.sources = record.sources;
    instruction.destinations = record.destinations;
    const auto add = [&](const auto& addresses, Kind kind) {
      for (const ChampsimRecord::Word& address : addresses) {
        if (address.value() != 0) {
          instruction.accesses.push_back({address.value(), 1, kind});
        }
      }
    };
    add(record.loads, Kind::load);
    add(record.stores, Kind::store);
    return true;
  }

  std::string position() const override { return position_of(records_); }

 private:
  bool load_records() {
    input_.fill();
    const std::size_t bytes = input_.window().size();
    if (bytes >= sizeof(ChampsimRecord)) {
      return true;
    }
    if (!input_.damage().empty()) {
      input_.pass_on_interruption();
      refuse_next(input_.damage());
    }
    if (bytes != 0) {
      refuse_next(fmt::format("expected 64 bytes, found {}; the trace is truncated", bytes));
    }
    return false;
  }

  std::string position_of(std::uint64_t record) const {
    return fmt::format("{}: record {}", input_.name(), record);
  }

  [[noreturn]] void refuse_next(std::string_view message) const {
    throw InputError("{}: {}", position_of(records_ + 1), message);
  }

  Input input_;
  std::uint64_t records_ = 0;
};

}  // namespace

bool begins_like_champsim(std::string_view bytes) {
  return bytes.size() >= sizeof(ChampsimRecord) &&
         ChampsimRecord::at_start_of(bytes).is_plausible();
}

std::unique_ptr<InstructionSource> read_ramulator_cpu(Scanner text) {
  return std::make_unique<RamulatorCpuReader>(std::move(text));
}

std::unique_ptr<InstructionSource> read_lackey(Scanner text) {
  return std::make_unique<LackeyReader>(std::move(text));
}

std::unique_ptr<InstructionSource> read_champsim(Input input) {
  return std::make_unique<ChampsimReader>(std::move(input));
}

}  // namespace memgrove::trace
