#include "cache/blocking_controller.hpp"

#include <algorithm>
#include <cstring>

namespace memgrove::cache {

BlockingController::BlockingController(const CacheSettings& settings, std::uint64_t clock_hertz,
                                       std::uint64_t memory_bytes, Contents& contents,
                                       tlm::tlm_initiator_socket<>& downstream)
    : contents_(contents),
      downstream_(downstream),
      latency_(cycles_to_time(settings.latency, clock_hertz)),
      memory_bytes_(memory_bytes),
      write_buffer_(settings.write_buffer),
      prefetcher_(settings, memory_bytes),
      prefetches_(settings.prefetch_slots),
      prefetch_arrival_(settings.prefetcher == Prefetching::none ? 0 : contents.slots()) {}

void BlockingController::look_below() {
  if (const auto offer = bus::request_lines(*downstream_[0]); offer.blocking != nullptr) {
    lines_below_ = offer.lines;
    latency_below_ = offer.blocking->hit_latency();
  }
}

void BlockingController::b_transport(bus::Payload& payload, sc_core::sc_time& delay) {
  Time at = bus::instant_of(delay);
  status_ = tlm::TLM_OK_RESPONSE;
  if (bus::accept(payload, memory_bytes_)) {
    bus::transfer_of(payload).for_each_block(
        line_bytes, [&](const Transfer& part) { access(part, payload.is_write(), at); });
  } else if (bus::CacheMaintenance* order = order_in(payload)) {
    maintain(payload.get_address(), *order, at);
  }
  if (status_ != tlm::TLM_OK_RESPONSE) {
    payload.set_response_status(status_);
  }
  delay = bus::delay_until(at);
}

tlm::tlm_response_status BlockingController::miss(const Transfer& part, bool is_write, Time& at) {
  status_ = tlm::TLM_OK_RESPONSE;
  at += latency_;
  serve_miss(part, is_write, at);
  return status_;
}

void BlockingController::access(const Transfer& part, bool is_write, Time& at) {
  at += latency_;
  if (!contents_.serve(part, is_write)) {
    serve_miss(part, is_write, at);
  }
}

void BlockingController::serve_miss(const Transfer& part, bool is_write, Time& at) {
  const LineNumber line = part.address / line_bytes;
  const bool fetch = needs_old_line(part, is_write);
  const bool prefetches = !prefetch_arrival_.empty();
  const Time looked_up = at;
  if (const Slot prefetched = prefetches ? contents_.reveal(line) : no_slot;
      prefetched == no_slot) {
    fill(line, fetch, at);
  } else {
    at = std::max(at, prefetch_arrival_[prefetched]);
    if (fetch) {
      contents_.count_useful_prefetch(prefetched);
    }
  }
  if (contents_.serve(part, is_write) && fetch && prefetches) {
    prefetch_after(line, looked_up);
  }
}

void BlockingController::fill(LineNumber line, bool fetch, Time& at) {
  // The read goes first: the initiator is waiting for it, and not for the write-back.
  Line incoming{};
  const Time arrival = fetch ? move_line(line, incoming, false, at) : at;
  const Slot slot = contents_.victim(line);
  write_back(slot, at);
  at = std::max(at, arrival);
  if (status_ == tlm::TLM_OK_RESPONSE) {
    contents_.install(slot, line, incoming, true);
    contents_.count_miss();
  }
}

void BlockingController::prefetch_after(LineNumber used, Time at) {
  for (const LineNumber line : prefetcher_.observe(used)) {
    if (prefetches_.available(at) > at || status_ != tlm::TLM_OK_RESPONSE) {
      return;
    }
    const Slot slot = contents_.victim(line);
    if (contents_.find(line) != no_slot || contents_.line_in(slot) == used ||
        (contents_.is_dirty(slot) && first_free_entry().acknowledged > at)) {
      continue;
    }
    Line incoming{};
    bus::prepare(line_payload_, tlm::TLM_READ_COMMAND, line * line_bytes, incoming.bytes);
    // Nobody asked for this line, so its failure is not the transaction's.
    const Time arrival = bus::transport(downstream_, line_payload_, at);
    const bool arrived = line_payload_.is_response_ok();
    prefetches_.hold_until(arrival);
    contents_.count_prefetch(slot);
    write_back(slot, at);
    if (arrived && !contents_.is_dirty(slot)) {
      contents_.install(slot, line, incoming, false);
      prefetch_arrival_[slot] = arrival;
    }
  }
}

void BlockingController::write_back(Slot slot, Time& at) {
  if (!contents_.is_dirty(slot)) {
    return;
  }
  WriteBack& entry = first_free_entry();
  at = std::max(at, entry.acknowledged);
  entry.line = contents_.line_in(slot);
  entry.acknowledged = move_line(entry.line, contents_.visible().lines[slot], true, at);
  if (status_ == tlm::TLM_OK_RESPONSE) {
    contents_.mark_clean(slot);
    contents_.count_write_back();
  }
}

BlockingController::WriteBack& BlockingController::first_free_entry() {
  return *std::ranges::min_element(write_buffer_, {}, &WriteBack::acknowledged);
}

void BlockingController::maintain(Address address, bus::CacheMaintenance& order, Time& at) {
  const bool whole_cache = covers_whole_cache(order.operation);
  const LineNumber line = address / line_bytes;
  if (whole_cache) {
    at += latency_;
    for (Slot slot = 0; slot < contents_.slots(); ++slot) {
      maintain_slot(slot, order.operation, at);
    }
    order.completed = at;
  } else {
    // The lookup is pipelined: it delays the write-back but not the initiator, which waits only
    // for room in the write buffers.
    Time done = at + latency_;
    if (const Slot slot = contents_.find(line); slot != no_slot) {
      maintain_slot(slot, order.operation, done);
    }
    bus::prepare_order(maintenance_payload_, order.operation, address);
    done = send(maintenance_payload_, done);
    at = done - latency_;
    order.completed = std::max(done, maintenance_payload_.extension.completed);
  }
  // This takes in a line that was evicted a moment ago and is still on its way.
  for (const WriteBack& entry : write_buffer_) {
    if (whole_cache || entry.line == line) {
      order.completed = std::max(order.completed, entry.acknowledged);
    }
  }
}

void BlockingController::maintain_slot(Slot slot, Operation operation, Time& at) {
  write_back(slot, at);
  if (drops_lines(operation) && !contents_.is_dirty(slot)) {
    contents_.drop(slot);
  }
}

Time BlockingController::move_line(LineNumber line, Line& data, bool is_write, Time at) {
  const Address address = line * line_bytes;
  if (lines_below_ != nullptr && status_ == tlm::TLM_OK_RESPONSE) {
    if (std::uint8_t* cached = lines_below_->hit(address, is_write)) {
      std::uint8_t* own = data.bytes.data();
      std::memcpy(is_write ? cached : own, is_write ? own : cached, line_bytes);
      return std::max(at, bus::now()) + latency_below_;
    }
  }
  bus::prepare(line_payload_, is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND, address,
               data.bytes);
  return send(line_payload_, at);
}

Time BlockingController::send(bus::Payload& payload, Time at) {
  if (status_ != tlm::TLM_OK_RESPONSE) {
    return at;
  }
  const Time answered = bus::transport(downstream_, payload, at);
  status_ = payload.get_response_status();
  return answered;
}

}  // namespace memgrove::cache
