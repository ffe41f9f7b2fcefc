#include <algorithm>

#include "trace/readers.hpp"

namespace memgrove::trace {
namespace {

constexpr std::string_view hexadecimal_address = "a hexadecimal address";

void cover_line(Request& request, Address address, bool is_write) {
  request = {line_of(address), line_bytes, is_write};
}

// cycle: [(length)] read|write address [data]
class DramsysReader : public LineReader<Request> {
 public:
  DramsysReader(Scanner text, bool is_relative)
      : LineReader(std::move(text)), is_relative_(is_relative) {}

 private:
  void parse(Scanner& text, Request& request) override {
    const std::uint64_t stamp = text.decimal("a cycle");
    if (__builtin_add_overflow(is_relative_ ? cycle_ : 0, stamp, &cycle_)) {
      text.refuse("expected cycles whose sum fits in 64 bits");
    }
    text.take_mark(':');
    std::uint64_t length = 0;
    if (text.take_mark('(')) {
      length = text.decimal("a length", 1, longest_access);
      if (!text.take_mark(')')) {
        text.fail("\")\"");
      }
    }
    const bool is_write = text.take_word("write");
    if (!is_write && !text.take_word("read")) {
      text.fail("read or write");
    }
    const Address address = text.hexadecimal(hexadecimal_address);
    if (length == 0) {
      cover_line(request, address, is_write);
    } else {
      request = {address, static_cast<std::uint32_t>(length), is_write};
    }
    request.cycle = cycle_;
    request.keeps_gap = is_relative_;
    if (text.at_line_end()) {
      return;
    }
    const std::string_view digits = text.hexadecimal_digits("hexadecimal data");
    if (length == 0 && digits.size() > 2 * line_bytes) {
      text.refuse("expected a length, such as (128), with more than 64 bytes of data");
    }
    if (is_write) {
      request.data = little_endian(digits, address - request.address, request.length);
    }
  }

  // The data is one number, stored from `offset` on. DRAMSys's own traces give more digits than
  // their lengths hold.
  ConstBytes little_endian(std::string_view digits, std::size_t offset, std::size_t length) {
    const Bytes bytes = Bytes(data_).first(length);
    std::ranges::fill(bytes, 0);
    for (std::uint8_t& byte : bytes.subspan(offset)) {
      const char* end = digits.data() + digits.size();
      digits.remove_suffix(std::min<std::size_t>(2, digits.size()));
      std::from_chars(digits.data() + digits.size(), end, byte, 16);
    }
    return bytes;
  }

  bool is_relative_;
  std::uint64_t cycle_ = 0;
  std::array<std::uint8_t, longest_access> data_{};
};

// address READ|WRITE cycle
class Dramsim3Reader : public LineReader<Request> {
 public:
  using LineReader::LineReader;

 private:
  void parse(Scanner& text, Request& request) override {
    const Address address = text.hexadecimal(hexadecimal_address);
    cover_line(request, address, take_command(text));
    request.cycle = text.decimal("a cycle");
  }

  // DRAMsim3 takes any word but its writes for a read. Of those, only DRAMSim2's are let through,
  // so that a slip is noticed.
  static bool take_command(Scanner& text) {
    using Command = std::pair<std::string_view, bool>;
    static constexpr std::array<Command, 9> commands{{{"read", false},
                                                      {"write", true},
                                                      {"p_mem_wr", true},
                                                      {"boff", true},
                                                      {"ifetch", false},
                                                      {"p_fetch", false},
                                                      {"p_mem_rd", false},
                                                      {"p_lock_rd", false},
                                                      {"p_lock_wr", false}}};
    for (const auto& [word, is_write] : commands) {
      if (text.take_word(word)) {
        return is_write;
      }
    }
    text.fail("READ or WRITE");
  }
};

// LD|ST address
class RamulatorReader : public LineReader<Request> {
 public:
  using LineReader::LineReader;

 private:
  void parse(Scanner& text, Request& request) override {
    const bool is_write = text.take_word("st");
    if (!is_write && !text.take_word("ld")) {
      text.fail("LD or ST");
    }
    cover_line(request, text.decimal_or_prefixed("a decimal or 0x address"), is_write);
  }
};

}  // namespace

std::unique_ptr<RequestSource> read_dramsys(Scanner text, bool is_relative) {
  return std::make_unique<DramsysReader>(std::move(text), is_relative);
}

std::unique_ptr<RequestSource> read_dramsim3(Scanner text) {
  return std::make_unique<Dramsim3Reader>(std::move(text));
}

std::unique_ptr<RequestSource> read_ramulator(Scanner text) {
  return std::make_unique<RamulatorReader>(std::move(text));
}

}  // namespace memgrove::trace
