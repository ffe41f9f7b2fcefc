#pragma once

#include <cstring>
#include <optional>

#include "bus/requester.hpp"
#include "cpu/access_error.hpp"
#include "cpu/cache_port.hpp"
#include "cpu/tick_clock.hpp"

namespace memgrove::cpu {

// What an instruction does to one line.
struct LineAccess {
  enum class Kind : std::uint8_t {
    load,
    checked_load,  // Must find `data`.
    store,
    order,
  };

  Kind kind = Kind::load;
  Address address = 0;
  ConstBytes data{};
  Maintenance operation = Maintenance::clean;

  bool is_load() const { return kind == Kind::load || kind == Kind::checked_load; }
};

// Carries out the window's accesses on L1D, in any order that keeps each byte's accesses in program
// order. A hit is served as soon as its time is known, which may be ahead of SystemC's. A miss goes
// out at its instant, and other accesses to its line wait for it here.
class LoadStoreUnit {
 public:
  // An access that could not be done when it entered the window.
  struct Pending : bus::PayloadWith<bus::CacheMaintenance> {
    enum class Stage : std::uint8_t { needs_operands, may_hit, may_miss, scheduled, sent };

    LineAccess access;
    std::array<std::uint8_t, line_bytes> given;
    std::array<std::uint8_t, line_bytes> found;
    std::uint64_t bytes;  // One bit for each in the line.
    bool modifies;
    Stage stage;
    bool buffered;
    Tick ready;  // Its operands.
    Tick due;
    std::size_t slot;
    std::uint64_t origin;
  };

  // The instruction in `slot` need wait no longer than `at`.
  struct Release {
    std::size_t slot;
    Tick at;
  };

  // `changed` is called from a process of the unit's own, after it has made progress there.
  LoadStoreUnit(tlm::tlm_initiator_socket<>& socket, const TickClock& clock,
                std::uint64_t store_buffer, std::function<void()> changed);

  // Serves a hit that has no pending access to wait for, and may put `ready` off. A load that finds
  // the wrong data is left to enter(), which is told whose it is and counts it.
  [[gnu::always_inline]] bool try_hit(const LineAccess& access, Tick& ready) {
    const std::uint8_t* cached = queue_of(access.address).empty() ? hit(access, ready) : nullptr;
    if (cached != nullptr && !is_right(access, cached)) [[unlikely]] {
      --lines_->directory.use_counter();
      return false;
    }
    return cached != nullptr;
  }

  // Accesses enter in program order. A store or an order goes out only once it is committed, which
  // is after its operands are ready and every older instruction has ended.
  Pending& enter(const LineAccess& access, std::size_t slot, std::uint64_t origin);
  void supply_operands(Pending& pending, Tick ready);
  void commit(Pending& pending, Tick at);

  // The window takes these away after each call, and in `changed`.
  std::vector<Release> releases;

  bool has_buffered_stores() const { return buffered_ != 0; }
  // When the last access ended that had been pending.
  Tick last_ended() const { return last_ended_; }
  // When memory had acknowledged every order that has been answered.
  Time written_back() const { return written_back_; }
  // Once there is one, nothing more goes out.
  const std::optional<AccessError>& failure() const { return failure_; }
  // For when the clock restarts, with nothing pending.
  void forget_ticks();

  bus::Requester requester;

 private:
  using Kind = LineAccess::Kind;
  using Stage = Pending::Stage;
  using Queue = std::vector<Pending*>;

  // When the latest store to a word had its data, for which a load of it has to wait.
  struct StoredWord {
    std::uint64_t word = 0;
    Tick ready = 0;
  };

  // The latest walk along a queue, and what it found of one line's accesses before `place`.
  struct Walk {
    Address address = 0;
    Time at = 0;
    bool in_flight = false;
    bool has_missed = false;
    std::size_t place = 0;
    // The bytes of those that are still pending.
    std::uint64_t used = 0;
    std::uint64_t modified = 0;
    Tick next_lookup = ~Tick{0};
  };

  static constexpr std::size_t queue_count = 1024;

  Queue& queue_of(Address address) { return queues_[address / line_bytes % queue_count]; }
  Walk& walk_of(Address address) { return walks_[address / line_bytes % queue_count]; }
  StoredWord& stored_word(Address address) { return stored_[address / 8 % stored_.size()]; }

  // The bytes in the cache, or null.
  [[gnu::always_inline]] const std::uint8_t* hit(const LineAccess& access, Tick& ready) {
    std::uint8_t* cached = access.kind == Kind::order
                               ? nullptr
                               : lines_->hit(access.address, access.kind == Kind::store);
    if (cached == nullptr) {
      return nullptr;
    }
    StoredWord& stored = stored_word(access.address);
    if (access.kind == Kind::store) {
      std::memcpy(cached, access.data.data(), access.data.size());
      stored = {access.address / 8, ready};
    } else if (stored.word == access.address / 8) {
      ready = std::max(ready, stored.ready);
    }
    return cached;
  }

  [[gnu::always_inline]] static bool is_right(const LineAccess& access, const std::uint8_t* found) {
    return access.kind != Kind::checked_load ||
           std::memcmp(found, access.data.data(), access.data.size()) == 0;
  }

  void advance(Address address);
  void advance_from(const Pending& pending);
  void finish(Walk& walk);
  bool serve(Pending& pending);
  static bool forward(Pending& load, std::span<Pending* const> older);
  // Tells whether it went out now.
  bool send_when_due(Pending& pending);
  void end(Pending& pending);
  void end_sent(Pending& pending);
  void buffer_committed();
  void accepted(Pending& pending);
  void answered(Pending& pending);
  bool check(const Pending& pending, const std::uint8_t* found);
  void fail(AccessError error);

  const TickClock& clock_;
  OfferedLines lines_;
  std::function<void()> changed_;
  bus::PayloadPool<Pending> pool_;
  // Pending accesses in program order. Lines share a queue with others.
  std::array<Queue, queue_count> queues_;
  std::array<Walk, queue_count> walks_;
  std::array<StoredWord, 512> stored_{};
  bus::TimedQueue<Address> lookups_;

  std::uint64_t store_buffer_;
  std::uint64_t buffered_ = 0;
  Pending* committed_ = nullptr;  // It holds up the window until the buffer has room.
  Tick last_ended_ = 0;
  Time written_back_ = 0;
  std::optional<AccessError> failure_;
};

}  // namespace memgrove::cpu
