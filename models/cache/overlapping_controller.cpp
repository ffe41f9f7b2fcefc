#include "cache/overlapping_controller.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace memgrove::cache {

OverlappingController::OverlappingController(const CacheSettings& settings,
                                             std::uint64_t clock_hertz, std::uint64_t memory_bytes,
                                             Contents& contents,
                                             tlm::tlm_initiator_socket<>& downstream)
    : contents_(contents),
      downstream_(downstream),
      latency_(cycles_to_time(settings.latency, clock_hertz)),
      memory_bytes_(memory_bytes),
      free_mshrs_(settings.mshrs),
      free_prefetch_slots_(settings.prefetch_slots),
      prefetcher_(settings, memory_bytes),
      intake_(cycles_to_time(1, clock_hertz),
              [this](Request& request) { return look_up(request); }),
      requester_(downstream, [this](bus::Payload& payload) { answered(payload); }),
      write_buffer_(settings.write_buffer, contents, intake_, requester_, downstream) {}

Intake::Lookup OverlappingController::look_up(Request& request) {
  bus::Payload& payload = *request.payload;
  const bool moves_data = request.progress > 0 || bus::accept(payload, memory_bytes_);
  if (const bus::CacheMaintenance* order = order_in(payload)) {
    // An order that has to wait is not looked up again.
    if (request.ready == 0) {
      request.ready = bus::now() + latency_;
    }
    return covers_whole_cache(order->operation) ? maintain_all(request, order->operation)
                                                : maintain_line(request, order->operation);
  }
  if (!moves_data) {
    return Lookup::last;
  }

  const Transfer whole = bus::transfer_of(payload);
  const Transfer part = whole.part_from(request.progress, line_bytes);
  request.ready = bus::now() + latency_;
  if (!access(request, part)) {
    return Lookup::waits;
  }
  request.progress += part.data.size();
  return request.progress == whole.data.size() ? Lookup::last : Lookup::more_lines;
}

bool OverlappingController::access(Request& request, const Transfer& part) {
  const bool is_write = request.payload->is_write();
  if (contents_.serve(part, is_write)) {
    return true;
  }
  const LineNumber line = part.address / line_bytes;
  const bool needs_line = needs_old_line(part, is_write);
  Slot prefetched = contents_.reveal(line);
  if (prefetched != no_slot) {
    contents_.serve(part, is_write);
  } else if (Miss* earlier = find_miss(line)) {
    if (earlier->order != nullptr) {
      return false;
    }
    ++request.holds;
    earlier->waiters.push_back({&request, part});
    if (earlier->waiters.size() > 1) {
      contents_.count_merged_miss();
      return true;
    }
    prefetched = earlier->slot;
  } else if (free_mshrs_ > 0) {
    Miss& miss = open_miss(line, request.ready, false);
    ++request.holds;
    miss.waiters.push_back({&request, part});
    // The read goes before the write-back: the initiator is waiting for it.
    if (needs_line) {
      fetch(miss);
    }
    advance(miss);
  } else {
    return false;
  }

  if (needs_line) {
    if (prefetched != no_slot) {
      contents_.count_useful_prefetch(prefetched);
    }
    prefetch_after(line, request.ready);
  }
  return true;
}

Intake::Lookup OverlappingController::maintain_line(Request& request, Operation operation) {
  Miss* miss = find_miss(request.payload->get_address() / line_bytes);
  if (miss == nullptr) {
    return carry_out(request, operation) ? Lookup::last : Lookup::stalls_pipeline;
  }
  if (miss->order != nullptr) {
    return Lookup::waits;
  }
  ++request.holds;
  miss->order = &request;
  return Lookup::last;
}

bool OverlappingController::carry_out(Request& request, Operation operation) {
  const Slot slot = contents_.find(request.payload->get_address() / line_bytes);
  if (slot != no_slot && !maintain_slot(slot, operation, request.ready)) {
    return false;
  }
  write_buffer_.track(request, operation);
  return true;
}

Intake::Lookup OverlappingController::maintain_all(Request& request, Operation operation) {
  if (!misses_.empty()) {
    return Lookup::stalls_pipeline;
  }
  for (; request.progress < contents_.slots(); ++request.progress) {
    if (!maintain_slot(static_cast<Slot>(request.progress), operation, request.ready)) {
      return Lookup::stalls_pipeline;
    }
  }
  write_buffer_.track(request, operation);
  return Lookup::last;
}

bool OverlappingController::maintain_slot(Slot slot, Operation operation, Time at) {
  if (!write_buffer_.clean(slot, at)) {
    return false;
  }
  if (drops_lines(operation)) {
    contents_.drop(slot);
  }
  return true;
}

OverlappingController::Miss* OverlappingController::find_miss(LineNumber line) const {
  const auto found = std::ranges::find(misses_, line, &Miss::line);
  return found == misses_.end() ? nullptr : *found;
}

OverlappingController::Miss& OverlappingController::open_miss(LineNumber line, Time ready,
                                                              bool is_prefetch) {
  --(is_prefetch ? free_prefetch_slots_ : free_mshrs_);
  Miss& miss = miss_pool_.take();
  miss.line = line;
  miss.ready = ready;
  miss.is_prefetch = is_prefetch;
  miss.arrived = true;
  miss.is_stale = false;
  miss.slot = no_slot;
  miss.waiters.clear();
  miss.order = nullptr;
  miss.set_response_status(tlm::TLM_OK_RESPONSE);
  misses_.push_back(&miss);
  return miss;
}

void OverlappingController::fetch(Miss& miss) {
  if (const Line* buffered = write_buffer_.find(miss.line)) {
    miss.data = *buffered;
    return;
  }
  miss.arrived = false;
  bus::prepare(miss, tlm::TLM_READ_COMMAND, miss.line * line_bytes, miss.data.bytes);
  requester_.send(miss, miss.ready);
}

void OverlappingController::prefetch_after(LineNumber used, Time at) {
  for (const LineNumber line : prefetcher_.observe(used)) {
    if (free_prefetch_slots_ == 0) {
      return;
    }
    if (contents_.find(line) != no_slot || find_miss(line) != nullptr) {
      continue;
    }
    // A prefetch never waits for room. So it cannot take room for which a miss is waiting.
    const Slot slot = contents_.victim(line);
    if (slot == no_slot || contents_.line_in(slot) == used ||
        (contents_.is_dirty(slot) && write_buffer_.is_full())) {
      continue;
    }
    contents_.count_prefetch(slot);
    Miss& miss = open_miss(line, at, true);
    fetch(miss);
    advance(miss);
  }
}

void OverlappingController::find_room(Miss& miss) {
  const Slot slot = contents_.victim(miss.line);
  if (slot != no_slot && write_buffer_.clean(slot, miss.ready)) {
    contents_.reserve(slot);
    miss.slot = slot;
  }
}

bool OverlappingController::advance(Miss& miss) {
  if (miss.slot == no_slot) {
    find_room(miss);
  }
  if (miss.slot == no_slot || !miss.arrived) {
    return false;
  }
  // The line becomes visible only once all that is queued for it can be done at one stroke.
  const auto writes = [](const Waiter& waiter) { return waiter.request->payload->is_write(); };
  if (miss.order != nullptr && write_buffer_.is_full() &&
      std::ranges::any_of(miss.waiters, writes)) {
    return false;
  }

  if (miss.is_response_ok()) {
    if (miss.is_stale) {
      refresh(miss);
    }
    contents_.install(miss.slot, miss.line, miss.data, !miss.waiters.empty());
    if (!miss.is_prefetch) {
      contents_.count_miss();
    }
  } else {
    contents_.drop(miss.slot);
  }
  for (const Waiter& waiter : miss.waiters) {
    contents_.serve(waiter.part, writes(waiter));
    waiter.request->note(miss.get_response_status());
    intake_.release(*waiter.request);
  }
  if (miss.order != nullptr) {
    carry_out(*miss.order, order_in(*miss.order->payload)->operation);
    intake_.release(*miss.order);
  }
  ++(miss.is_prefetch ? free_prefetch_slots_ : free_mshrs_);
  std::erase(misses_, &miss);
  miss.release();
  return true;
}

void OverlappingController::refresh(Miss& miss) {
  const Transfer whole{miss.line * line_bytes, miss.data.bytes};
  bus::Payload read;
  bus::prepare(read, tlm::TLM_READ_COMMAND, whole.address, whole.data);
  downstream_->transport_dbg(read);
  write_buffer_.serve_debug(whole, false);
}

void OverlappingController::answered(bus::Payload& payload) {
  if (payload.is_read()) {
    static_cast<Miss&>(payload).arrived = true;
  } else if (payload.is_write()) {
    write_buffer_.answered(static_cast<WriteBuffer::Write&>(payload));
  } else {
    write_buffer_.answered(static_cast<WriteBuffer::Order&>(payload));
  }
  // A miss that ends may free a way for an older one.
  for (std::size_t i = 0; i < misses_.size();) {
    i = advance(*misses_[i]) ? 0 : i + 1;
  }
  intake_.arbitrate();
}

void OverlappingController::serve_debug(const Transfer& part, bool is_write) {
  write_buffer_.serve_debug(part, is_write);
  if (Miss* miss = find_miss(part.address / line_bytes); miss != nullptr && is_write) {
    miss->is_stale = true;
  }
}

std::string OverlappingController::waiting_for() const {
  std::vector<std::string> parts;
  const auto describe = [&](const auto& pending, std::string_view one, std::string_view many) {
    if (!pending.empty()) {
      const Address oldest = pending.front()->line * line_bytes;
      parts.push_back(pending.size() == 1 ? fmt::format("the {} of {:#x}", one, oldest)
                                          : fmt::format("{} {}, the oldest of {:#x}",
                                                        pending.size(), many, oldest));
    }
  };
  std::vector<Miss*> reads = misses_;
  std::erase_if(reads, [](const Miss* miss) { return miss->arrived; });
  describe(reads, "read", "reads");
  describe(write_buffer_.writes(), "write-back", "write-backs");
  describe(write_buffer_.orders(), "maintenance", "maintenance orders");
  if (intake_.blocked_responses() > 0) {
    parts.emplace_back("an initiator to end a response");
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace memgrove::cache
