#include "cpu/load_store_unit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>
#include <utility>

namespace memgrove::cpu {
namespace {

bool share_line(Address first, Address second) {
  return first / line_bytes == second / line_bytes;
}

}  // namespace

LoadStoreUnit::LoadStoreUnit(tlm::tlm_initiator_socket<>& socket, const TickClock& clock,
                             std::uint64_t store_buffer, std::function<void()> changed)
    : requester(
          socket, [this](bus::Payload& payload) { answered(static_cast<Pending&>(payload)); },
          [this](bus::Payload& payload) { accepted(static_cast<Pending&>(payload)); }),
      clock_(clock),
      lines_(*socket[0]),
      changed_(std::move(changed)),
      lookups_([this](Address address) {
        advance(address);
        changed_();
      }),
      store_buffer_(store_buffer) {}

LoadStoreUnit::Pending& LoadStoreUnit::enter(const LineAccess& access, std::size_t slot,
                                             std::uint64_t origin) {
  constexpr std::uint64_t whole_line = ~std::uint64_t{0};
  Pending& pending = pool_.take();
  pending.access = access;
  pending.access.data = {pending.given.data(), access.data.size()};
  std::ranges::copy(access.data, pending.given.begin());
  if (access.kind == Kind::order) {
    pending.bytes = whole_line;
    // Loads may pass a clean, which leaves the line where it is.
    pending.modifies = access.operation != Maintenance::clean;
  } else {
    pending.bytes = whole_line >> (line_bytes - access.data.size()) << access.address % line_bytes;
    pending.modifies = access.kind == Kind::store;
  }
  pending.stage = Stage::needs_operands;
  pending.buffered = false;
  pending.slot = slot;
  pending.origin = origin;
  queue_of(access.address).push_back(&pending);
  return pending;
}

void LoadStoreUnit::supply_operands(Pending& pending, Tick ready) {
  pending.ready = pending.due = ready;
  pending.stage = pending.access.is_load() ? Stage::may_miss : Stage::may_hit;
  advance_from(pending);
}

void LoadStoreUnit::commit(Pending& pending, Tick at) {
  if (pending.stage != Stage::may_hit) {
    return;
  }
  pending.due = std::max(pending.due, at);
  pending.stage = Stage::may_miss;
  committed_ = &pending;
  advance(pending.access.address);
}

void LoadStoreUnit::forget_ticks() {
  stored_.fill({});
  last_ended_ = 0;
}

// Does whatever can now be done on one line.
void LoadStoreUnit::advance(Address address) {
  const bool in_flight = std::ranges::any_of(queue_of(address), [address](const Pending* pending) {
    return pending->stage == Stage::sent && share_line(pending->access.address, address);
  });
  finish(walk_of(address) = {address, bus::now(), in_flight});
}

// The same, when only `pending` has changed. The last walk holds for the accesses that it passed,
// until time moves on or, if they wait for an answer, until that comes. So each access to a missing
// line costs the same, however many are before it.
void LoadStoreUnit::advance_from(const Pending& pending) {
  const Address address = pending.access.address;
  Walk& walk = walk_of(address);
  if (share_line(walk.address, address) && (walk.in_flight || walk.at == bus::now()) &&
      std::ranges::contains(std::span(queue_of(address)).subspan(walk.place), &pending)) {
    finish(walk);
  } else {
    advance(address);
  }
}

void LoadStoreUnit::finish(Walk& walk) {
  Queue& queue = queue_of(walk.address);
  Walk seen = walk;
  for (; seen.place < queue.size() && !failure_; ++seen.place) {
    Pending& pending = *queue[seen.place];
    if (!share_line(pending.access.address, seen.address)) {
      continue;
    }
    if (pending.stage != Stage::needs_operands && pending.stage != Stage::sent) {
      const bool follows = (pending.bytes & (pending.modifies ? seen.used : seen.modified)) != 0;
      const bool may_use_cache = !follows && !seen.in_flight;
      if (follows ? forward(pending, {queue.data(), seen.place})
                  : may_use_cache && !seen.has_missed && serve(pending)) {
        queue.erase(queue.begin() + static_cast<std::ptrdiff_t>(seen.place--));
        end(pending);
        pending.release();
        continue;
      }
      seen.has_missed |= may_use_cache && pending.access.kind != Kind::order;
      // An earlier lookup of the line will bring this access back here.
      if (may_use_cache && pending.stage != Stage::may_hit && pending.due < seen.next_lookup &&
          !failure_) {
        seen.next_lookup = pending.due;
        seen.in_flight = send_when_due(pending);
      }
    }
    seen.used |= pending.bytes;
    seen.modified |= pending.modifies ? pending.bytes : 0;
  }
  walk = seen;
  buffer_committed();
}

bool LoadStoreUnit::serve(Pending& pending) {
  const std::uint8_t* cached = hit(pending.access, pending.due);
  return cached != nullptr && check(pending, cached);
}

// A load takes its value from the latest older store to its bytes, if that has them all.
bool LoadStoreUnit::forward(Pending& load, std::span<Pending* const> older) {
  if (!load.access.is_load()) {
    return false;
  }
  const std::ranges::reverse_view latest_first(older);
  const Pending& store = **std::ranges::find_if(latest_first, [&](const Pending* other) {
    return other->modifies && (other->bytes & load.bytes) != 0 &&
           share_line(other->access.address, load.access.address);
  });
  if (store.access.kind != Kind::store || store.stage == Stage::needs_operands ||
      (load.bytes & ~store.bytes) != 0) {
    return false;
  }
  load.due = std::max(load.due, store.ready);
  return true;
}

bool LoadStoreUnit::send_when_due(Pending& pending) {
  const LineAccess& access = pending.access;
  if (const Time at = clock_.time_of(pending.due); at > bus::now()) {
    if (std::exchange(pending.stage, Stage::scheduled) != Stage::scheduled) {
      lookups_.push(access.address, at);
    }
    return false;
  }
  if (access.kind == Kind::order) {
    bus::prepare_order(pending, access.operation, line_of(access.address));
  } else if (access.kind == Kind::store) {
    bus::prepare(pending, tlm::TLM_WRITE_COMMAND, access.address, access.data);
  } else {
    bus::prepare(pending, tlm::TLM_READ_COMMAND, access.address,
                 {pending.found.data(), access.data.size()});
  }
  pending.stage = Stage::sent;
  requester.send(pending, bus::now());
  return true;
}

void LoadStoreUnit::end(Pending& pending) {
  const Tick at = clock_.not_before_now(pending.due);
  last_ended_ = std::max(last_ended_, at);
  if (pending.buffered) {
    --buffered_;
  } else {
    releases.push_back({pending.slot, at});
  }
  if (committed_ == &pending) {
    committed_ = nullptr;
  }
}

void LoadStoreUnit::end_sent(Pending& pending) {
  std::erase(queue_of(pending.access.address), &pending);
  end(pending);
  advance(pending.access.address);
}

void LoadStoreUnit::buffer_committed() {
  if (committed_ != nullptr && buffered_ < store_buffer_) {
    Pending& pending = *std::exchange(committed_, nullptr);
    pending.buffered = true;
    ++buffered_;
    releases.push_back({pending.slot, clock_.not_before_now(pending.due)});
  }
}

// The cache keeps a line's requests in order once it has taken them, so an order is then posted.
void LoadStoreUnit::accepted(Pending& pending) {
  if (pending.access.kind == Kind::order) {
    end_sent(pending);
    changed_();
  }
}

void LoadStoreUnit::answered(Pending& pending) {
  if (!pending.is_response_ok()) {
    fail(AccessError::in_response(pending, pending.access.address, pending.origin));
  } else if (pending.access.kind == Kind::order) {
    written_back_ = std::max({written_back_, bus::now(), pending.extension.completed});
  } else if (check(pending, pending.found.data())) {
    end_sent(pending);
  }
  pending.release();
  changed_();
}

bool LoadStoreUnit::check(const Pending& pending, const std::uint8_t* found) {
  const LineAccess& access = pending.access;
  if (is_right(access, found)) {
    return true;
  }
  fail({bus::Ending::Reason::fault,
        fmt::format("corrupted memory: physical address {:#x} holds {:02x} in place of {:02x}",
                    access.address, fmt::join(found, found + access.data.size(), ""),
                    fmt::join(access.data, "")),
        pending.origin});
  return false;
}

void LoadStoreUnit::fail(AccessError error) {
  if (!failure_) {
    failure_ = std::move(error);
  }
}

}  // namespace memgrove::cpu
