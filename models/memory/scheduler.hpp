#pragma once

#include <optional>

#include "bus/timer.hpp"
#include "memory/command_gates.hpp"
#include "memory/statistics.hpp"

namespace memgrove::memory {

// One channel, command by command. Of the commands that can go first it gives a read or a write
// before any other, and then the oldest (FR-FCFS). It has no process: its owner lets it catch up
// before each request, and whenever something could be seen from outside.
class Scheduler {
 public:
  using Ticket = std::uint32_t;
  // Hears when the data of a read will have arrived.
  using ReadHandler = std::function<void(Ticket, Time)>;

  Scheduler(const MemorySettings& settings, std::uint32_t channel, const DeviceTiming& timing,
            MemoryStatistics& statistics, const CommandObserver& observer, ReadHandler read_served);

  // Gives every command that is due before `end`.
  void run_until(Time end);
  // Gives every command before the next read or write, however far ahead. It is for an owner that
  // has nothing to add until a queue, which is full, has room.
  void run_until_access();

  // Each returns false if its queue is full. The channel has been run until `at`.
  bool add_read(Address address, const Location& where, Ticket ticket, Time at);
  bool add_write(Address address, const Location& where, bool whole_line, Time at);

  // Never, if the queues are empty.
  Time next_command() const { return next_.at; }
  const ByDirection<std::size_t>& queued() const { return queued_; }

 private:
  struct Request {
    std::uint64_t line;
    std::uint64_t row;
    std::uint64_t order;
    Ticket ticket;
    bool is_write;
    bool whole_line;
  };

  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Bank {
    Location where{};  // With the row that was opened last.
    bool open = false;
    Time activated = 0;
    // When it may be precharged if it is open, and activated if it is not.
    Time ready = 0;
    ByDirection<std::vector<Request>> waiting;  // Oldest first.
    // The request for which a row was opened. Nothing else uses the bank before it.
    std::optional<Request> started;
    std::uint32_t bid = none;
  };

  // The next command of a bank that holds requests.
  struct Bid {
    Time ready;   // By the bank's own rules; never, if none of its requests may go now.
    Time latest;  // Before the next refresh.
    std::uint64_t precedence;  // Lowest first.
    Time at;                   // By all rules, when the winner was last sought.
    CommandGates::Gate gate;
    std::uint32_t bank;
    Command::Kind kind;
    bool is_write;
    std::uint32_t index;  // Among the waiting, or none for the started request.
  };

  struct Choice {
    Time at = bus::never;
    std::uint32_t bid = none;  // None for a refresh.
  };

  static Request* queued_write(Bank& bank, std::uint64_t line);
  bool enqueue(const Location& where, const Request& request, Time at);

  const Request* next_request(const Bank& bank) const;
  const Request* first_ready(const Bank& bank, bool is_write) const;
  void place_bid(Bank& bank);
  void withdraw_bid(Bank& bank);
  void renew_bids();
  // Returns whether it changed.
  bool choose_direction();
  Time time_of(const Bid& bid) const;
  void choose_bid();

  void step();
  void give_command();
  Request stop_waiting(Bank& bank, const Bid& bid);
  void access(Bank& bank, const Request& request, Time at);
  void find_overdue_reads();
  void refresh_until(Time end);
  void announce(Command::Kind kind, Time at, const Location& where) const;

  const DeviceTiming& timing_;
  MemoryStatistics& statistics_;
  const CommandObserver& observer_;
  ReadHandler read_served_;
  std::uint32_t channel_;
  ByDirection<std::size_t> capacity_;
  std::size_t drain_high_;
  std::size_t drain_low_;

  CommandGates gates_;
  std::vector<Bank> banks_;
  std::vector<Bid> bids_;
  Choice next_;
  Time earliest_ = 0;  // For any command.
  Time closing_;

  ByDirection<std::size_t> queued_;
  std::size_t waiting_writes_ = 0;  // Queued and not started.
  std::uint64_t arrivals_ = 0;
  bool writing_ = false;
  // Writes still to start, or reads still to serve, before the other direction may take over.
  std::size_t turn_ = 0;

  // A read that waits through a whole round of accesses is overdue, and goes before all else.
  std::size_t round_length_;
  std::size_t left_in_round_;
  std::uint64_t first_of_round_ = 0;
  std::uint64_t first_not_overdue_ = 0;
  std::size_t overdue_ = 0;
};

}  // namespace memgrove::memory
