#include "memory/approximate_timing.hpp"

#include <utility>

namespace memgrove::memory {

ApproximateTiming::ApproximateTiming(const MemorySettings& settings, LineStore& store,
                                     MemoryStatistics& statistics, bus::Responder& responder,
                                     const CommandObserver& observer)
    : timing_(settings), map_(settings), store_(store), responder_(responder), timer_([this] {
        wake();
      }) {
  for (std::uint32_t channel = 0; channel < settings.channels; ++channel) {
    channels_.emplace_back(settings, channel, timing_, statistics, observer,
                           [this](Scheduler::Ticket ticket, Time at) { finish(ticket, at); });
  }
}

void ApproximateTiming::begin() {
  if (unused_tickets_.empty()) {
    unused_tickets_.push_back(static_cast<Scheduler::Ticket>(jobs_.size()));
    jobs_.emplace_back();
  }
  offered_ = unused_tickets_.back();
  unused_tickets_.pop_back();
  jobs_[offered_] = {responder_.offered(), 1, 0};
  bytes_queued_ = 0;
  take_lines();
}

ByDirection<std::size_t> ApproximateTiming::queued() const {
  ByDirection<std::size_t> sum;
  for (const Scheduler& channel : channels_) {
    sum.read += channel.queued().read;
    sum.write += channel.queued().write;
  }
  return sum;
}

void ApproximateTiming::take_lines() {
  const bool is_write = responder_.offered()->is_write();
  const Transfer whole = bus::transfer_of(*responder_.offered());
  while (bytes_queued_ < whole.data.size()) {
    const Transfer part = whole.part_from(bytes_queued_, line_bytes);
    if (!take_line(part, is_write)) {
      return;
    }
    bytes_queued_ += part.data.size();
  }
  responder_.take();
  finish(offered_, bus::now());
}

bool ApproximateTiming::take_line(const Transfer& part, bool is_write) {
  const Time now = bus::now();
  const Location where = map_.locate(part.address);
  Scheduler& channel = channels_[where.channel];
  channel.run_until(now);

  const std::size_t reads = is_write ? 0 : 1;
  jobs_[offered_].unfinished += reads;
  if (is_write ? channel.add_write(part.address, where, part.replaces(line_bytes), now)
               : channel.add_read(part.address, where, offered_, now)) {
    store_.move_and_count(part, is_write);
    sleep_on(channel);
    return true;
  }
  jobs_[offered_].unfinished -= reads;
  full_ = &channel;
  channel.run_until_access();
  timer_.arm(channel.next_command());
  return false;
}

void ApproximateTiming::finish(Scheduler::Ticket ticket, Time at) {
  Job& job = jobs_[ticket];
  job.done = std::max(job.done, at);
  if (--job.unfinished == 0) {
    unused_tickets_.push_back(ticket);
    responder_.respond(*job.payload, job.done);
  }
}

// Unless a request waits for room, no command shows before a read could return its data. Sleeping
// until then lets one activation of the kernel give many commands.
void ApproximateTiming::sleep_on(const Scheduler& channel) {
  if (channel.next_command() != bus::never) {
    timer_.arm(channel.next_command() + timing_.read_delay);
  }
}

void ApproximateTiming::wake() {
  const Time now = bus::now();
  if (full_ != nullptr) {
    std::exchange(full_, nullptr)->run_until(now + 1);
    take_lines();
  }
  for (Scheduler& channel : channels_) {
    channel.run_until(now);
    sleep_on(channel);
  }
}

}  // namespace memgrove::memory
