#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <memory>

#include "cpu/core_settings.hpp"
#include "cpu/load_store_unit.hpp"
#include "cpu/pipeline.hpp"
#include "cpu/timeline.hpp"

namespace memgrove::cpu {

namespace x86 {
class WindowEmitter;
}

// An out-of-order pipeline. Instructions enter in order, each a fraction of a cycle after the last
// and not before the one a window earlier has ended. Each starts when its operands are ready, and
// takes a cycle beyond any miss.
//
// Most get their end as a timestamp at once. Only a miss, and what depends on it, has an unknown
// end. The thread runs on past those, and waits for SystemC when one of them fills the window.
class Window final : public Pipeline {
 public:
  // With a `copy`, loads return its data at once and are checked when they are done. Without, they
  // return nothing.
  Window(const CoreSettings& settings, const Timeline& start,
         tlm::tlm_initiator_socket<>& instruction_socket, tlm::tlm_initiator_socket<>& data_socket,
         std::shared_ptr<Port> copy);

  // From begin() to retire(), for an instruction with one access at most that has already been
  // done on the copy.
  [[gnu::always_inline]] void execute(Operands operands, std::uint64_t origin,
                                      const LineAccess* access) {
    issue(operands, origin, access, true);
    ++retired_;
  }

  bus::Requester& instruction_requester() { return fetches_; }
  bus::Requester& data_requester() { return memory_.requester; }

  Port& instruction_port() override { return instruction_port_; }
  Port& data_port() override { return *copy_; }

  void begin(const Operands& operands, std::uint64_t origin) override;
  void load(Address address, Bytes data) override;
  void store(Address address, ConstBytes data) override;
  void write_back(Maintenance operation, Address address) override;
  void retire() override;
  void retire_bubbles(std::uint64_t count) override;

  void kernel_read(Address address, Bytes data) override;
  void kernel_write(Address address, ConstBytes data) override;

  void drain() override;
  void fence() override;
  void synchronise_instructions() override;
  void sleep_until(Time instant) override;
  bool keep_step() override;
  std::uint64_t allowance() const override { return next_step_ - std::min(next_step_, retired_); }

  std::uint64_t retired() const override { return retired_; }
  Time now() const override { return clock_.time_of(front_); }
  std::uint64_t cycles() const override { return clock_.cycles_at(front_); }
  std::string waiting_for() const override;

 private:
  // Its code does the usual case of execute().
  friend class x86::WindowEmitter;

  // An end that is not known yet is this plus the instruction's slot, and so later than any other.
  static constexpr Tick unknown = Tick{1} << 63;
  // Leads from one access of an instruction to its next.
  static constexpr Operands::Register link = Operands::nowhere + 1;

  // An instruction whose end is unknown.
  struct Entry {
    Tick ready = 0;
    Tick latency = 0;
    unsigned missing_operands = 0;
    std::array<Operands::Register, 2> destinations{};
    LoadStoreUnit::Pending* access = nullptr;
    boost::container::small_vector<std::uint32_t, 6> dependants;
  };

  enum class Awaited { nothing, room, fetch, instructions, answers };

  // Takes a slot. An access that is not an instruction's last takes no cycle and no share of one.
  [[gnu::always_inline]] void issue(Operands operands, std::uint64_t origin,
                                    const LineAccess* access, bool takes_time) {
    const Tick start = std::max(front_, ends_[tail_]);
    const auto [rs1, rs2, rs3, rs4] = operands.sources;
    Tick ready = std::max(results_[rs1], results_[rs2]);
    if ((rs3 | rs4) != 0) {
      ready = std::max({ready, results_[rs3], results_[rs4]});
    }
    ready = std::max(ready, start);
    if (ready >= unknown || (access != nullptr && !memory_.try_hit(*access, ready))) [[unlikely]] {
      defer(operands, origin, access == nullptr ? std::nullopt : std::optional(*access),
            takes_time);
      return;
    }
    const Tick end = ready + (takes_time ? clock_.cycle() : 0);
    latest_ = std::max(latest_, end);
    place(operands, start, end, takes_time);
  }

  [[gnu::always_inline]] void place(Operands operands, Tick start, Tick end, bool takes_time) {
    results_[operands.destinations[0]] = results_[operands.destinations[1]] = end;
    front_ = start + (takes_time ? clock_.slot() : 0);
    ends_[tail_] = end;
    tail_ = after(tail_);
  }

  std::size_t after(std::size_t slot) const { return slot + 1 == size_ ? 0 : slot + 1; }

  void defer(Operands operands, std::uint64_t origin, const std::optional<LineAccess>& access,
             bool takes_time);
  void start(std::size_t slot);
  void resolve(std::size_t slot, Tick end);
  void settle();

  void hold(const LineAccess& access);
  LineAccess::Kind read_copy(Address address, Bytes data);
  void issue_for_kernel(const LineAccess& access);
  void fetch(bus::Payload& payload);
  void make_room();
  bool has_come(Awaited awaited) const;
  void await(Awaited awaited);
  void restart_clock(Time instant);

  TickClock clock_;
  std::size_t size_;
  std::uint64_t per_cycle_;
  Tick front_ = 0;   // When the next instruction may enter, if there is room.
  Tick latest_ = 0;  // Of all known ends.
  std::size_t tail_ = 0;
  boost::container::static_vector<Tick, CoreSettings::largest_window> ends_;
  std::array<Tick, link + 1> results_{};
  std::uint64_t retired_;

  std::vector<Entry> entries_;
  std::size_t unresolved_ = 0;
  // While there are any: the oldest of them, and when everything before it has ended.
  std::size_t head_ = 0;
  Tick before_head_ = 0;

  // The instruction in hand, and its latest access, which is held back in case it is its last.
  Operands operands_;
  std::uint64_t origin_ = 0;
  std::optional<LineAccess> held_;
  std::array<std::uint8_t, line_bytes> held_bytes_{};

  std::shared_ptr<Port> copy_;
  LoadStoreUnit memory_;
  bus::Requester fetches_;
  CachePort instruction_port_;
  Awaited awaited_ = Awaited::nothing;
  sc_core::sc_event come_;
  std::uint64_t next_step_ = 0;
};

}  // namespace memgrove::cpu
