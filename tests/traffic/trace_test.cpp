#include "trace/trace.hpp"

#include <fmt/format.h>
#include <lzma.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include <boost/algorithm/string.hpp>
#include <fstream>
#include <thread>

#include "base/errors.hpp"
#include "base/random.hpp"
#include "support/catch.hpp"
#include "trace/input.hpp"

namespace memgrove::trace {
namespace {

namespace fs = std::filesystem;
using boost::replace_all_copy;
using namespace std::string_literals;

// The test works in a folder of its own, so that messages hold short names.
class Scratch {
 public:
  Scratch() {
    fs::create_directory(path_);
    fs::current_path(path_);
  }
  ~Scratch() {
    std::error_code ignored;
    fs::current_path(before_, ignored);
    fs::remove_all(path_, ignored);
  }

 private:
  fs::path before_ = fs::current_path();
  fs::path path_ = fs::temp_directory_path() / fmt::format("memgrove-traces-{}", getpid());
};

std::string describe(const Request& request) {
  return fmt::format(
      "{}{:x}+{}{}{}{:02x};", request.is_write ? 'W' : 'R', request.address, request.length,
      request.cycle ? fmt::format("{}{}", request.keeps_gap ? '~' : '@', *request.cycle) : "",
      request.data.empty() ? "" : "=", fmt::join(request.data, ""));
}

std::string describe(const Instruction& instruction) {
  std::string text = fmt::format("{} {:x}", instruction.bubbles_before, instruction.pc.value_or(0));
  for (const Access& access : instruction.accesses) {
    text += fmt::format(" {}{:x}+{}", "LSB"[static_cast<int>(access.kind)], access.address,
                        access.size);
  }
  return text + ";";
}

template <typename Record>
std::string describe_all(Source<Record>& source) {
  std::string text;
  Record record;
  while (source.next(record)) {
    text += describe(record);
  }
  CHECK_FALSE(source.next(record));
  return text;
}

// The format and every record, or "error" and the message.
std::string read_file(const std::string& name, Format format = Format::automatic) {
  try {
    const Trace trace = open_trace(name, {format});
    return trace.format + " " +
           (trace.requests ? describe_all(*trace.requests) : describe_all(*trace.instructions));
  } catch (const InputError& error) {
    return "error "s + error.what();
  }
}

std::string store(const std::string& name, const std::string& bytes) {
  std::ofstream(name, std::ios::binary) << bytes;
  return name;
}

std::string read(const std::string& name, const std::string& bytes,
                 Format format = Format::automatic) {
  return read_file(store(name, bytes), format);
}

std::string as_gzip(const std::string& text) {
  gzFile file = gzopen("member", "wb1");
  gzwrite(file, text.data(), text.size());
  gzclose(file);
  std::ifstream member("member", std::ios::binary);
  return {std::istreambuf_iterator<char>(member), {}};
}

std::string as_xz(const std::string& text) {
  std::string packed(lzma_stream_buffer_bound(text.size()), '\0');
  std::size_t size = 0;
  CHECK(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC64, nullptr,
                                reinterpret_cast<const std::uint8_t*>(text.data()), text.size(),
                                reinterpret_cast<std::uint8_t*>(packed.data()), &size,
                                packed.size()) == LZMA_OK);
  return packed.substr(0, size);
}

std::string as_zstd(const std::string& text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  ZSTD_CCtx* context = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
  packed.resize(ZSTD_compress2(context, packed.data(), packed.size(), text.data(), text.size()));
  ZSTD_freeCCtx(context);
  return packed;
}

constexpr std::array compressors{as_gzip, as_xz, as_zstd};

// The second word holds two flags, two destination registers and four source registers.
std::string champsim_record(const std::array<std::uint64_t, 8>& words) {
  std::string bytes;
  for (const std::uint64_t word : words) {
    for (int shift = 0; shift < 64; shift += 8) {
      bytes += static_cast<char>(word >> shift);
    }
  }
  return bytes;
}

struct Sample {
  std::string name;
  std::string text;
  std::string records;
};

const std::vector<Sample>& samples() {
  static const std::vector<Sample> all{
      {"a.stl", "3: read 0x1234\n7: (4) write 0x42 0xa0b0c\n9: (2) write 10 0xaabbcc\n",
       "stl R1200+64@3;W42+4@7=0c0b0a00;W10+2@9=ccbb;"},
      {"a.rstl", "3: read 0x40\n0: (128) read 0x80\n9: write 0xc0\n",
       "rstl R40+64~3;R80+128~3;Wc0+64~12;"},
      {"a", "0x2000d5c7 READ 30\nff40 WRITE 160\n0x0 P_MEM_WR 7\n0x0 IFETCH 8\n",
       "dramsim3 R2000d5c0+64@30;Wff40+64@160;W0+64@7;R0+64@8;"},
      {"a", "LD 0x12340\nST 4097\nLD 18446744073709551615\n",
       "ramulator R12340+64;W1000+64;Rffffffffffffffc0+64;"},
      {"a", "3 4096\n0 8192 0x40\n", "ramulator-cpu 3 0 L1000+1;0 0 L2000+1 B40+1;"},
      {"a",
       "==7== Lackey\n--7-- verbose\nSB 0401ab70\nI  0401ab70,3\nI  0401ab73,5\n S 1fff0004d8,8\n"
       "==7== warning\n M 00000010,4\nI  0401b770,1\n L 00000020,32\n==7== Exit code: 0\n",
       "lackey 0 401ab70;0 401ab73 S1fff0004d8+8 L10+4 S10+4;0 401b770 L20+32;"},
      {"a", " L 10,1\n M 20,2\n", "lackey 0 0 L10+1;0 0 L20+2 S20+2;"},
  };
  return all;
}

// Several windows long, even when compressed.
Sample long_sample() {
  Random random(1, Stream::test);
  Sample sample{"a", "", "ramulator "};
  for (int line = 0; line < 60'000; ++line) {
    const Address address = random.next() >> random.below(8) << 6;
    sample.text += fmt::format("LD {:#x}\n", address);
    sample.records += fmt::format("R{:x}+64;", address);
  }
  return sample;
}

}  // namespace

TEST_CASE_METHOD(Scratch, "each text format reads the same however it was typed or saved") {
  for (const auto& [name, text, records] : samples()) {
    for (const std::string& variant : {
             text,
             boost::to_upper_copy(text),
             boost::to_lower_copy(text),
             replace_all_copy(text, " ", "\t"),
             replace_all_copy(text, " ", "   "),
             replace_all_copy(text, "\n", "\r\n"),
             replace_all_copy(text, "\n", "\r"),
             replace_all_copy(text, "\n", " \n\n\t\n "),
             replace_all_copy(text, "\n", "# caf\xc3\xa9\n# 1: read 0\n"),
             "\n# A title\n" + text,
             "\xef\xbb\xbf" + text,
             text.substr(0, text.size() - 1),
         }) {
      CAPTURE(variant);
      CHECK(read(name, variant) == records);
    }
  }
}

TEST_CASE_METHOD(Scratch, "data without a length lies at its address in the line") {
  CHECK(read("a.stl", "0: write 0x7e 0xccbbaa") ==
        "stl W40+64@0=" + std::string(124, '0') + "aabb;");
}

TEST_CASE_METHOD(Scratch, "a ChampSim record gives its registers, then loads before stores") {
  const std::string bytes =
      champsim_record({0x401000, 0x0605'0403'0201'0101, 0, 0x20, 0x30, 0, 0, 0x60}) +
      champsim_record({0x401004});
  const std::string records = "champsim 0 401000 L30+1 L60+1 S20+1;0 401004;";
  CHECK(read("a", as_xz(bytes)) == records);
  CHECK(read("a", bytes) == records);

  const Trace trace = open_trace("a", {});
  Instruction instruction;
  REQUIRE(trace.instructions->next(instruction));
  CHECK(instruction.destinations == std::array<std::uint8_t, 2>{1, 2});
  CHECK(instruction.sources == std::array<std::uint8_t, 4>{3, 4, 5, 6});
  CHECK(trace.instructions->position() == "a: record 1");

  CHECK(read("a", bytes.substr(0, 127)) ==
        "error a: record 2: expected 64 bytes, found 63; the trace is truncated");
  CHECK_THAT(read("a", as_zstd(bytes) + as_zstd(bytes).substr(0, 9)),
             ContainsSubstring("a: record 3: expected more compressed data"));
  CHECK_THAT(read("a", bytes + champsim_record({})), ContainsSubstring("a: record 3: expected"));
  CHECK_THAT(read("a.champsimtrace", std::string(64, 'x')),
             ContainsSubstring("record 1: expected"));
}

TEST_CASE_METHOD(Scratch, "the format is given, or follows from the name, or is asked for") {
  const std::string text = "5: read 0x0\n";
  CHECK(read("A.RSTL.gz", as_gzip(text)) == "rstl R0+64~5;");
  CHECK_THAT(read("a", text), ContainsSubstring("set trace.format to stl or rstl"));

  TraceSettings settings;
  Parameters parameters;
  settings.declare(parameters);
  parameters.set("trace.format", "rstl");
  CHECK(read("a.stl", text, settings.format) == "rstl R0+64~5;");
  CHECK(open_trace("a.stl", settings).has_timestamps);
  CHECK_FALSE(open_trace(store("a", "LD 0"), {}).has_timestamps);
  CHECK(read("a", "LD 0", Format::lackey) == "error a:1: expected I, L, S or M, found \"LD\"");
}

TEST_CASE_METHOD(Scratch, "a bad trace is refused with its line and what was expected") {
  std::string many_accesses = "I 0,1\n";
  for (int i = 0; i < 1025; ++i) {
    many_accesses += " L 0,1\n";
  }
  const std::vector<Sample> cases{
      {"a", "", "a:1: expected a trace, found nothing"},
      {"a", as_gzip(""), "a:1: expected a trace, found nothing"},
      {"a.stl", "# only\n\n", "a.stl:3: expected a record, found only blank lines"},
      {"a", "==1== Lackey\n", "--trace-mem=yes"},
      {"a.stl", "version https://git-lfs.github.com/spec/v1\n", "found a Git LFS pointer"},
      {"a", "BZh91AY&SY", "found bzip2"},
      {"a", as_gzip("a.stl" + std::string(252, '\0') + "ustar"), "found a tar archive"},
      {"a", "\xff\xfeL\0D\0 \0001\0"s, "a:1: expected ASCII or UTF-8 text, found UTF-16"},
      {"a", "\n<html>\n", "a:2: expected a record in one of the formats that trace.format names"},
      {"a.stl", "1: read 0\r\n\r2: raed 0", "a.stl:3: expected read or write, found \"raed\""},
      {"a.stl", "1: read", "expected a hexadecimal address, found the end of the line"},
      {"a.stl", "1: read 0x", "expected a hexadecimal address, found \"0x\""},
      {"a.stl", "1.5: read 0", "expected a cycle, found \"1.5:\""},
      {"a.stl", "1: (0) read 0", "expected a length from 1 to 4096"},
      {"a.stl", "1: (4097) read 0", "expected a length from 1 to 4096"},
      {"a.stl", "1: (8 read 0", "expected \")\""},
      {"a.stl", "1: write 0 0x12g", "expected hexadecimal data"},
      {"a.stl", "1: write 0 0x" + std::string(130, '1'), "expected a length"},
      {"a.rstl", "18446744073709551615: read 0\n1: read 0", "a.rstl:2: expected cycles whose sum"},
      {"a", "0x0 READ 1\n0x0 WRTIE 2", "a:2: expected READ or WRITE, found \"WRTIE\""},
      {"a", "0x0 READ 1\n0x0 READ", "a:2: expected a cycle"},
      {"a", "0x10000000000000000 READ 1", "address that fits in 64 bits"},
      {"a", "LD 18446744073709551616", "address that fits in 64 bits"},
      {"a", "LD -1", "found \"-1\""},
      {"a", "LD 12ab", "found \"12ab\""},
      {"a", "LD 1,000", "expected the end of the line, found \",000\""},
      {"a", "LD 0 LD 64", "expected the end of the line"},
      {"a", "LD 0" + std::string(70, '\n') + "\0\x1b"s,
       R"(a:71: expected LD or ST, found "\x00\x1b")"},
      {"a", "LD 0\n#" + std::string(70'000, 'x') + "\nLD 0", "a:2: expected a line of at most"},
      {"a", "LD 0\n" + std::string(mib, ' '), "a:2: expected a line of at most"},
      {"a", "4294967296 64", "expected a count of instructions from 0 to 4294967295"},
      {"a", "1 64 128 192", "expected the end of the line"},
      {"a", "I  10,1\nHello\n", "a:2: expected I, L, S or M, found \"Hello\""},
      {"a", "I  10,1\n L 20", "a:2: expected a comma and a size"},
      {"a", "I  10,1\n L ffffffffffffffff,2", "a:2: expected an access that ends below"},
      {"a", many_accesses, "a:1026: expected at most 1024 accesses"},
  };
  for (const auto& [name, text, message] : cases) {
    const std::string result = read(name, text);
    CHECK(result.starts_with("error " + name + ":"));
    CHECK_THAT(result, ContainsSubstring(message));
  }
  CHECK_THAT(read_file("absent"), ContainsSubstring("absent: cannot open the trace"));
  CHECK_THAT(read_file("."), ContainsSubstring("cannot read the trace"));
}

TEST_CASE_METHOD(Scratch, "lines are whole and rightly numbered wherever the window ends") {
  const std::string line = "ST 0x40\r\n";
  const std::size_t lines = Input::window_bytes / line.size() + 2;
  std::string text;
  for (std::size_t i = 0; i < lines; ++i) {
    text += line;
  }
  for (std::size_t shift = 0; shift < line.size(); ++shift) {
    CHECK(read("a", std::string(shift, ' ') + text + "?") ==
          fmt::format("error a:{}: expected LD or ST, found \"?\"", lines + 1));
  }
}

TEST_CASE_METHOD(Scratch, "an archive of several members reads like the plain trace") {
  const auto [name, text, records] = long_sample();
  CHECK((read(name, text) == records));
  for (const auto compress : compressors) {
    const std::string packed =
        compress(text.substr(0, 1001)) + compress("") + compress(text.substr(1001));
    CHECK(packed.size() > Input::window_bytes);
    CHECK((read(name, packed) == records));
  }
}

TEST_CASE_METHOD(Scratch, "no cut or damaged archive gives a shorter or different trace") {
  const std::string text = "LD 0x12340\nST 4097\nLD 0x12380\nST 0x123c0\nLD 0x12340\n";
  const std::string records = read("a", text);
  REQUIRE(records.starts_with("ramulator"));
  for (const auto compress : compressors) {
    const std::string packed = compress(text);
    for (std::size_t at = 1; at < packed.size(); ++at) {
      CAPTURE(packed.size(), at);
      CHECK(read("a", packed.substr(0, at)).starts_with("error a:"));
      CHECK(read("a", packed + packed.substr(0, at)).starts_with("error a:"));

      std::string damaged = packed;
      damaged[at] ^= 4;
      const std::string result = read("a", damaged);
      // No checksum covers a gzip header's date, or a zstd frame's window size.
      const bool is_in_checksum = at >= packed.size() - 8;
      CHECK((result.starts_with("error a:") || (result == records && !is_in_checksum)));
    }
    CHECK(read("a", packed + "LD 0x40\nLD 0x80\n").starts_with("error a:"));
  }
}

TEST_CASE_METHOD(Scratch, "a trace comes through a FIFO or standard input") {
  const Sample sample = long_sample();
  REQUIRE(mkfifo("fifo", 0600) == 0);
  const std::string packed = as_zstd(sample.text);
  std::jthread writer([&] { store("fifo", packed); });
  CHECK((read_file("fifo") == sample.records));

  REQUIRE(std::freopen(store("a", "LD 0\nST").c_str(), "r", stdin) != nullptr);
  CHECK_THAT(read_file("-"),
             ContainsSubstring("standard input:2: expected a decimal or 0x address"));
}

TEST_CASE_METHOD(Scratch, "an interrupted wait gives the whole records that have come") {
  const auto records_before_interruption = [](const std::string& bytes, bool writer_has_gone) {
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    REQUIRE(write(ends[1], bytes.data(), bytes.size()) == std::ssize(bytes));
    if (writer_has_gone) {
      close(ends[1]);
    }
    REQUIRE(dup2(ends[0], STDIN_FILENO) == STDIN_FILENO);
    int records = 0;
    const auto count_all = [&] {
      const Trace trace = open_trace("-", {}, [] { return true; });
      Request request;
      Instruction instruction;
      while (trace.requests ? trace.requests->next(request)
                            : trace.instructions->next(instruction)) {
        ++records;
      }
    };
    CHECK_THROWS_AS(count_all(), Interrupted);
    return records;
  };
  const std::string text = "LD 0\nST 64\nLD 12";
  for (const bool writer_has_gone : {false, true}) {
    CHECK(records_before_interruption("", writer_has_gone) == 0);
    CHECK(records_before_interruption(text, writer_has_gone) == 2);
    CHECK(records_before_interruption(as_gzip(text), writer_has_gone) == 2);
    CHECK(records_before_interruption(champsim_record({0x401000}) + "cut", writer_has_gone) == 1);
  }
}

}  // namespace memgrove::trace
