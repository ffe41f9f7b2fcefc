#include "memory/scheduler.hpp"

#include <utility>

namespace memgrove::memory {

using Kind = Command::Kind;

Scheduler::Scheduler(const MemorySettings& settings, std::uint32_t channel,
                     const DeviceTiming& timing, MemoryStatistics& statistics,
                     const CommandObserver& observer, ReadHandler read_served)
    : timing_(timing),
      statistics_(statistics),
      observer_(observer),
      read_served_(std::move(read_served)),
      channel_(channel),
      capacity_{settings.read_queue, settings.write_queue},
      drain_high_(settings.drain_high()),
      drain_low_(settings.drain_low()),
      gates_(settings, timing),
      banks_(settings.ranks * settings.bank_groups * settings.banks),
      closing_(timing.closing_after(0)),
      // Well above an ordinary wait, in which each queue turns over once.
      round_length_(4 * (settings.read_queue + settings.write_queue)),
      left_in_round_(round_length_) {}

void Scheduler::run_until(Time end) {
  while (next_.at < end) {
    step();
  }
}

void Scheduler::run_until_access() {
  while (next_.bid == none || bids_[next_.bid].kind == Kind::activate ||
         bids_[next_.bid].kind == Kind::precharge) {
    step();
  }
}

void Scheduler::step() {
  if (next_.bid == none) {
    refresh_until(next_.at + 1);
  } else {
    give_command();
  }
  choose_direction();
  choose_bid();
}

bool Scheduler::add_read(Address address, const Location& where, Ticket ticket, Time at) {
  const std::uint64_t line = address / line_bytes;
  const Request* write = queued_write(banks_[where.bank], line);
  if (write != nullptr && write->whole_line) {
    ++statistics_.forwarded_reads;
    read_served_(ticket, at + timing_.forward_delay);
    return true;
  }
  return enqueue(where, {line, where.row, arrivals_, ticket, false, false}, at);
}

bool Scheduler::add_write(Address address, const Location& where, bool whole_line, Time at) {
  const std::uint64_t line = address / line_bytes;
  if (Request* write = queued_write(banks_[where.bank], line)) {
    write->whole_line = write->whole_line || whole_line;
    ++statistics_.merged_writes;
    return true;
  }
  return enqueue(where, {line, where.row, arrivals_, 0, true, whole_line}, at);
}

Scheduler::Request* Scheduler::queued_write(Bank& bank, std::uint64_t line) {
  if (bank.started && bank.started->is_write && bank.started->line == line) {
    return &*bank.started;
  }
  const auto found = std::ranges::find(bank.waiting.write, line, &Request::line);
  return found == bank.waiting.write.end() ? nullptr : &*found;
}

bool Scheduler::enqueue(const Location& where, const Request& request, Time at) {
  if (queued_[request.is_write] == capacity_[request.is_write]) {
    return false;
  }
  const bool refreshes = closing_ < at;
  if (refreshes) {
    refresh_until(at);
  }
  earliest_ = std::max(earliest_, at);
  ++arrivals_;
  ++queued_[request.is_write];
  waiting_writes_ += request.is_write ? 1 : 0;

  Bank& bank = banks_[where.bank];
  bank.waiting[request.is_write].push_back(request);
  if (bank.bid == none) {
    bank.where = {where.channel, where.rank, where.group, where.bank, bank.where.row};
    bank.bid = static_cast<std::uint32_t>(bids_.size());
    bids_.emplace_back().bank = where.bank;
  }
  place_bid(bank);
  // Unless the other bids have changed, this one has only the winner to beat.
  if (choose_direction() || refreshes || next_.bid == none || next_.bid == bank.bid) {
    choose_bid();
  } else if (const Bid& bid = bids_[bank.bid]; std::pair(time_of(bid), bid.precedence) <
                                               std::pair(next_.at, bids_[next_.bid].precedence)) {
    next_ = {time_of(bid), bank.bid};
  }
  return true;
}

const Scheduler::Request* Scheduler::next_request(const Bank& bank) const {
  if (bank.started) {
    return &*bank.started;
  }
  if (overdue_ > 0) {
    const std::vector<Request>& reads = bank.waiting.read;
    return !reads.empty() && reads.front().order < first_not_overdue_ ? &reads.front() : nullptr;
  }
  if (!bank.waiting[writing_].empty()) {
    return first_ready(bank, writing_);
  }
  // Only DRAM loses time when its bus turns round.
  return timing_.is_dram ? nullptr : first_ready(bank, !writing_);
}

const Scheduler::Request* Scheduler::first_ready(const Bank& bank, bool is_write) const {
  const std::vector<Request>& requests = bank.waiting[is_write];
  const auto hit =
      bank.open ? std::ranges::find(requests, bank.where.row, &Request::row) : requests.end();
  const Request& first = hit == requests.end() ? requests.front() : *hit;
  if (is_write) {
    const auto read = std::ranges::find(bank.waiting.read, first.line, &Request::line);
    if (read != bank.waiting.read.end()) {
      return &*read;  // It must not see this write.
    }
  }
  return &first;
}

void Scheduler::place_bid(Bank& bank) {
  constexpr std::uint64_t behind_every_access = std::uint64_t{1} << 63;

  Bid& bid = bids_[bank.bid];
  const Request* request = next_request(bank);
  if (request == nullptr) {
    bid.ready = bus::never;
    return;
  }
  const bool is_write = bid.is_write = request->is_write;
  bid.index =
      bank.started ? none : static_cast<std::uint32_t>(request - bank.waiting[is_write].data());
  if (bank.open && bank.where.row == request->row) {
    bid.kind = is_write ? Kind::write : Kind::read;
    bid.ready = bank.activated + timing_.activate_to_column[is_write];
    bid.latest = closing_ - timing_.column_to_precharge[is_write];
    bid.precedence = request->order;
  } else {
    bid.kind = bank.open ? Kind::precharge : Kind::activate;
    bid.ready = bank.ready;
    bid.latest = closing_ - (bank.open ? timing_.command : timing_.activate_to_precharge[is_write]);
    bid.precedence = request->order + behind_every_access;
  }
  bid.gate = CommandGates::gate(bank.where.group, bid.kind);
}

void Scheduler::withdraw_bid(Bank& bank) {
  bids_[bank.bid] = bids_.back();
  banks_[bids_.back().bank].bid = bank.bid;
  bids_.pop_back();
  bank.bid = none;
}

void Scheduler::renew_bids() {
  for (const Bid& bid : bids_) {
    place_bid(banks_[bid.bank]);
  }
}

// Writes go when no read is queued, and in a batch from the high watermark to the low one. As many
// reads as were queued when writing stopped go before the next batch.
bool Scheduler::choose_direction() {
  if (turn_ > 0) {
    return false;
  }
  const bool was_writing = writing_;
  if (writing_ && queued_.read > 0) {
    writing_ = false;
    turn_ = queued_.read;
  } else if (waiting_writes_ >= drain_high_) {
    writing_ = true;
    turn_ = waiting_writes_ - drain_low_;
  } else if (queued_.read == 0 && waiting_writes_ > 0) {
    writing_ = true;
  }
  if (writing_ != was_writing) {
    renew_bids();
  }
  return writing_ != was_writing;
}

inline Time Scheduler::time_of(const Bid& bid) const {
  const Time at = std::max({bid.ready, earliest_, gates_.opens_at(bid.gate)});
  return at | -Time{at > bid.latest};  // Never, if it is too late.
}

// Two passes, neither with a branch to mispredict.
void Scheduler::choose_bid() {
  Time first = bus::never;
  for (Bid& bid : bids_) {
    const Time at = time_of(bid);
    first = std::min(first, at);
    bid.at = at;
  }
  if (first == bus::never) {
    next_ = {bids_.empty() ? bus::never : closing_, none};
    return;
  }
  const Bid* winner = nullptr;
  std::uint64_t best = ~std::uint64_t{0};
  for (const Bid& bid : bids_) {
    const std::uint64_t precedence = bid.precedence | -std::uint64_t{bid.at != first};
    winner = precedence < best ? &bid : winner;
    best = std::min(best, precedence);
  }
  next_ = {first, static_cast<std::uint32_t>(winner - bids_.data())};
}

void Scheduler::give_command() {
  const Time at = next_.at;
  const Bid bid = bids_[next_.bid];
  Bank& bank = banks_[bid.bank];
  earliest_ = at + timing_.command;

  if (bid.kind == Kind::precharge) {
    bank.open = false;
    bank.ready = at + timing_.rp;
  } else if (bid.kind == Kind::activate) {
    if (!bank.started) {
      bank.started = stop_waiting(bank, bid);
    }
    bank.open = true;
    bank.where.row = bank.started->row;
    bank.activated = at;
    bank.ready = at + timing_.ras;
    gates_.activated(bank.where, at);
  } else {
    if (timing_.is_dram) {
      statistics_.count_row(!bank.started);
    }
    access(bank, bank.started ? *std::exchange(bank.started, {}) : stop_waiting(bank, bid), at);
  }
  announce(bid.kind, at, bank.where);
  if (bank.bid != none) {
    place_bid(bank);
  }
}

Scheduler::Request Scheduler::stop_waiting(Bank& bank, const Bid& bid) {
  std::vector<Request>& requests = bank.waiting[bid.is_write];
  const Request request = requests[bid.index];
  requests.erase(requests.begin() + bid.index);
  if (bid.is_write) {
    --waiting_writes_;
    turn_ -= writing_ && turn_ > 0 ? 1 : 0;
  }
  return request;
}

void Scheduler::access(Bank& bank, const Request& request, Time at) {
  gates_.accessed(bank.where, request.is_write, at);
  bank.ready = std::max(bank.ready, at + timing_.column_to_precharge[request.is_write]);
  if (!timing_.keeps_rows_open) {
    bank.open = false;
    bank.ready += timing_.rp;
  }
  --queued_[request.is_write];
  statistics_.count_device_access(request.is_write);
  if (bank.waiting.read.empty() && bank.waiting.write.empty()) {
    withdraw_bid(bank);
  }

  if (!request.is_write) {
    turn_ -= !writing_ && turn_ > 0 ? 1 : 0;
    read_served_(request.ticket, at + timing_.read_delay);
    if (request.order < first_not_overdue_ && --overdue_ == 0) {
      renew_bids();
    }
  }
  if (--left_in_round_ == 0) {
    find_overdue_reads();
  }
}

void Scheduler::find_overdue_reads() {
  left_in_round_ = round_length_;
  first_not_overdue_ = std::exchange(first_of_round_, arrivals_);
  const auto is_overdue = [&](const Request& request) {
    return !request.is_write && request.order < first_not_overdue_;
  };
  overdue_ = 0;
  for (const Bid& bid : bids_) {
    const Bank& bank = banks_[bid.bank];
    overdue_ += std::ranges::count_if(bank.waiting.read, is_overdue);
    overdue_ += bank.started && is_overdue(*bank.started) ? 1 : 0;
  }
  renew_bids();
}

// However long the channel was idle, only its last refresh matters.
void Scheduler::refresh_until(Time end) {
  const Time next_closing = timing_.closing_after(end - 1);
  for (Time at = closing_; observer_ && at < next_closing; at += timing_.refi) {
    announce(Kind::precharge_all, at, {channel_, 0, 0, 0, 0});
    announce(Kind::refresh, at + timing_.rp, {channel_, 0, 0, 0, 0});
  }
  closing_ = next_closing;
  earliest_ = std::max(earliest_, timing_.reopening(closing_ - timing_.refi));
  for (Bank& bank : banks_) {
    bank.open = false;
  }
  renew_bids();
}

void Scheduler::announce(Kind kind, Time at, const Location& where) const {
  if (observer_) {
    observer_({kind, at, where});
  }
}

}  // namespace memgrove::memory
