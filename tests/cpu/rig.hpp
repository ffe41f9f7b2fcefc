// A core with real caches and a plain memory, and the oracle that it is compared with.
#pragma once

#include <boost/endian/conversion.hpp>
#include <cstdio>
#include <list>

#include "cache/cache.hpp"
#include "cpu/core.hpp"
#include "support/protocol_checker.hpp"
#include "support/scripted_memory.hpp"

namespace memgrove::cpu::test {

using bus::Timing;
using Reason = bus::Ending::Reason;

inline constexpr std::uint64_t memory_bytes = 4 * mib;

// The settings with which an approximately timed core does what a loosely timed one does.
inline CoreSettings blocking(std::uint64_t clock = gigahertz) {
  return {.clock = clock, .width = 1, .window = 1, .store_buffer = 0};
}

inline os::Program guest(const std::string& name, std::vector<std::string> arguments = {}) {
  return {std::filesystem::path(GUEST_DIR) / name, std::move(arguments)};
}

inline os::Program scenario(const std::string& name) {
  return guest("scenarios", {name});
}

inline std::string rest_of(std::FILE* file) {
  std::string text;
  std::array<char, 4096> buffer{};
  while (std::feof(file) == 0 && std::ferror(file) == 0) {
    text.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file));
  }
  return text;
}

// Throws unless the program exits with 0.
inline std::string output_of_qemu(const os::Program& program, std::string_view options = "") {
  std::string command = fmt::format("'{}' {} '{}'", QEMU, options, program.path.string());
  for (const std::string& argument : program.arguments) {
    command += " " + argument;
  }
  std::FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  std::string output = pipe == nullptr ? "" : rest_of(pipe);
  if (pipe == nullptr || pclose(pipe) != 0) {
    throw std::runtime_error(command + " failed");
  }
  return output;
}

// Passes on the request for a cache's lines only if `offers_lines`. Blocking calls, which come in
// millions, are only counted.
class Link : public memgrove::test::ProtocolChecker {
 public:
  Link(const sc_core::sc_module_name& name, bool offers_lines)
      : ProtocolChecker(name), offers_lines_(offers_lines) {}

  void b_transport(bus::Payload& payload, sc_core::sc_time& delay) override {
    ++blocking_calls;
    downstream->b_transport(payload, delay);
  }
  bool get_direct_mem_ptr(bus::Payload& payload, tlm::tlm_dmi& dmi) override {
    return offers_lines_ && ProtocolChecker::get_direct_mem_ptr(payload, dmi);
  }

  std::uint64_t blocking_calls = 0;

 private:
  bool offers_lines_;
};

// A miss of both caches takes 2 + 10 + 100 ns.
struct RigSettings {
  Timing timing = Timing::lt;
  CoreSettings core{.clock = gigahertz};
  cache::CacheSettings l1{.size = 4 * kib, .ways = 4, .latency = 2};
  cache::CacheSettings l2{.size = 64 * kib, .ways = 8, .latency = 10};
  memgrove::test::MemoryScript memory{.latency = 100 * nanosecond};
  bool offers_lines = true;
  bus::RunControl control{};
};

// What lies under a core. The memory refuses to read a line that starts with the word 0xbad, and
// spoils the second word of one that starts with 0xdead.
class Hierarchy : public sc_core::sc_module {
 public:
  Hierarchy(const sc_core::sc_module_name& name, const RigSettings& settings)
      : sc_module(name),
        instruction_link("instruction_link", settings.offers_lines),
        data_link("data_link", settings.offers_lines),
        l1i("l1i", settings.l1, settings.core.clock, memory_bytes, settings.timing),
        l1d("l1d", settings.l1, settings.core.clock, memory_bytes, settings.timing),
        l2("l2", settings.l2, settings.core.clock, memory_bytes, settings.timing),
        memory("memory", memory_bytes, settings.memory) {
    instruction_link.downstream.bind(l1i.upstream);
    data_link.downstream.bind(l1d.upstream);
    l1i.downstream.bind(l2.upstream);
    l1d.downstream.bind(l2.upstream);
    l2.downstream.bind(memory.socket);
    memory.fails = [this](const bus::Payload& payload) {
      std::uint8_t* line = &memory.bytes.at(payload.get_address());
      const std::uint64_t word = payload.is_read() ? boost::endian::load_little_u64(line) : 0;
      if (word == 0xdead) {
        line[8] = 0x5a;
      }
      return word == 0xbad;
    };
  }

  // Broken rules, and transactions that were left open.
  std::vector<std::string> violations() const {
    std::vector<std::string> all;
    for (const Link* link : {&instruction_link, &data_link}) {
      all.insert(all.end(), link->violations().begin(), link->violations().end());
      all.insert(all.end(), link->open_transactions(), "left open");
    }
    return all;
  }

  Link instruction_link;
  Link data_link;
  cache::Cache l1i;
  cache::Cache l1d;
  cache::Cache l2;
  memgrove::test::ScriptedMemory memory;

 protected:
  void connect(Processor& core) {
    core.instruction_port.bind(instruction_link.upstream);
    core.data_port.bind(data_link.upstream);
  }
};

inline const std::vector<std::string> no_violations;

// Build any number, then call simulate(). An approximately timed core with `start_measuring` waits
// until nothing else happens, in any rig, so simulate such a core alone.
class Rig : public Hierarchy {
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> output_{std::tmpfile(), &std::fclose};
  std::unique_ptr<os::Host> host_ = os::make_host({}, {.output = fileno(output_.get())});

 public:
  explicit Rig(const os::Program& program, const RigSettings& settings = {},
               const sc_core::sc_module_name& name = sc_core::sc_gen_unique_name("rig"))
      : Hierarchy(name, settings),
        process(program, {.placement = os::Placement::random, .stack = mib}, memory_bytes, 1,
                *host_),
        core("core", settings.core, process, settings.timing, settings.control) {
    connect(core);
    process.warn = [this](const std::string& message) { warnings.push_back(message); };
  }

  std::string output() const {
    return std::fseek(output_.get(), 0, SEEK_SET) == 0 ? rest_of(output_.get()) : "";
  }

  os::Process process;
  Core core;
  std::vector<std::string> warnings;
};

inline std::vector<std::uint64_t> counts_of(const Rig& rig) {
  std::vector<std::uint64_t> counts{rig.core.instructions(), rig.core.finished_at()};
  for (const cache::Cache* cache : {&rig.l1i, &rig.l1d, &rig.l2}) {
    const cache::CacheStatistics counted = cache->statistics();
    counts.insert(counts.end(),
                  {counted.accesses, counted.misses, counted.write_backs, counted.dirty_lines});
  }
  return counts;
}

// The message of the InputError that ended a run, if any.
inline std::string refusal_of(const Processor& core) {
  return core.input_error() ? core.ending().message : "";
}

inline void simulate(Time quantum = 100 * microsecond) {
  tlm::tlm_global_quantum::instance().set(sc_core::sc_time::from_value(quantum));
  sc_core::sc_start();
}

}  // namespace memgrove::cpu::test
