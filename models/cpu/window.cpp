#include "cpu/window.hpp"

#include <fmt/core.h>

namespace memgrove::cpu {
namespace {

// Keeping step lets misses end, and so has an effect on later hits. It therefore goes by this
// count, and not by the global quantum or by where the host happens to pause.
constexpr std::uint64_t instructions_per_step = 65'536;

void for_each_line(const LineAccess& whole, const auto& visit) {
  const Transfer transfer{whole.address,
                          {const_cast<std::uint8_t*>(whole.data.data()), whole.data.size()}};
  transfer.for_each_block(line_bytes, [&](const Transfer& part) {
    visit(LineAccess{whole.kind, part.address, part.data});
  });
}

}  // namespace

Window::Window(const CoreSettings& settings, const Timeline& start,
               tlm::tlm_initiator_socket<>& instruction_socket,
               tlm::tlm_initiator_socket<>& data_socket, std::shared_ptr<Port> copy)
    : clock_(settings.clock, settings.width),
      size_(settings.window),
      per_cycle_(std::min(settings.width, settings.window)),
      ends_(size_),
      retired_(start.retired()),
      entries_(size_),
      copy_(std::move(copy)),
      memory_(data_socket, clock_, settings.store_buffer, [this] { settle(); }),
      fetches_(instruction_socket, [this](bus::Payload& /*payload*/) { settle(); }),
      instruction_port_(*instruction_socket[0], [this](bus::Payload& payload) { fetch(payload); }) {
  restart_clock(start.now());
}

void Window::begin(const Operands& operands, std::uint64_t origin) {
  operands_ = operands;
  origin_ = origin;
}

LineAccess::Kind Window::read_copy(Address address, Bytes data) {
  if (!copy_) {
    return LineAccess::Kind::load;
  }
  copy_->read(address, data);
  return LineAccess::Kind::checked_load;
}

void Window::load(Address address, Bytes data) {
  for_each_line({read_copy(address, data), address, data},
                [this](const LineAccess& part) { hold(part); });
}

void Window::store(Address address, ConstBytes data) {
  if (copy_) {
    copy_->write(address, data);
  }
  for_each_line({LineAccess::Kind::store, address, data},
                [this](const LineAccess& part) { hold(part); });
}

void Window::write_back(Maintenance operation, Address address) {
  hold({LineAccess::Kind::order, address, {}, operation});
}

void Window::hold(const LineAccess& access) {
  if (held_) {
    issue({operands_.sources, {link, Operands::nowhere}}, origin_, &*held_, false);
    operands_.sources = {link};
  }
  held_ = access;
  held_->data = {held_bytes_.data(), access.data.size()};
  std::ranges::copy(access.data, held_bytes_.begin());
}

void Window::retire() {
  execute(operands_, origin_, held_ ? &*held_ : nullptr);
  held_.reset();
}

// One window of bubbles leaves nothing older, and after a second they repeat with each cycle.
void Window::retire_bubbles(std::uint64_t count) {
  const std::uint64_t lead = std::min<std::uint64_t>(count, 2 * size_);
  const std::uint64_t cycles = (count - lead) / per_cycle_;
  for (std::uint64_t left = count - cycles * per_cycle_; left != 0; --left) {
    execute({}, origin_, nullptr);
  }
  if (cycles == 0) {
    return;
  }
  const Tick leap = cycles * clock_.cycle();
  for (Tick& end : ends_) {
    end += leap;
    latest_ = std::max(latest_, end);
  }
  front_ += leap;
  retired_ += cycles * per_cycle_;
  keep_step();
}

void Window::kernel_read(Address address, Bytes data) {
  for_each_line({read_copy(address, data), address, data},
                [this](const LineAccess& part) { issue_for_kernel(part); });
  drain();
}

void Window::kernel_write(Address address, ConstBytes data) {
  copy_->write(address, data);
  for_each_line({LineAccess::Kind::store, address, data},
                [this](const LineAccess& part) { issue_for_kernel(part); });
}

void Window::issue_for_kernel(const LineAccess& access) {
  issue({}, origin_, &access, false);
}

void Window::defer(Operands operands, std::uint64_t origin, const std::optional<LineAccess>& access,
                   bool takes_time) {
  make_room();
  const std::size_t slot = tail_;
  Entry& entry = entries_[slot];
  entry.ready = front_;
  entry.latency = takes_time ? clock_.cycle() : 0;
  entry.destinations = operands.destinations;
  entry.access = access ? &memory_.enter(*access, slot, origin) : nullptr;
  for (const Operands::Register source : operands.sources) {
    if (const Tick result = results_[source]; result >= unknown) {
      entries_[result - unknown].dependants.push_back(static_cast<std::uint32_t>(slot));
      ++entry.missing_operands;
    } else {
      entry.ready = std::max(entry.ready, result);
    }
  }
  if (unresolved_++ == 0) {
    head_ = slot;
    before_head_ = latest_;
  }
  place(operands, front_, unknown + slot, takes_time);
  if (entry.missing_operands == 0) {
    start(slot);
    settle();
  }
}

void Window::start(std::size_t slot) {
  const Entry& entry = entries_[slot];
  if (entry.access == nullptr) {
    memory_.releases.push_back({slot, entry.ready});
  } else {
    memory_.supply_operands(*entry.access, entry.ready);
  }
}

void Window::resolve(std::size_t slot, Tick end) {
  Entry& entry = entries_[slot];
  ends_[slot] = end;
  latest_ = std::max(latest_, end);
  --unresolved_;
  for (const Operands::Register destination : entry.destinations) {
    if (results_[destination] == unknown + slot) {
      results_[destination] = end;
    }
  }
  for (const std::size_t dependant : entry.dependants) {
    Entry& waiting = entries_[dependant];
    waiting.ready = std::max(waiting.ready, end);
    if (--waiting.missing_operands == 0) {
      start(dependant);
    }
  }
  entry.dependants.clear();
}

// Follows what has ended to its consequences, and wakes the thread if it can go on.
void Window::settle() {
  std::vector<LoadStoreUnit::Release>& releases = memory_.releases;
  do {
    // NOLINTNEXTLINE(modernize-loop-convert): resolving adds releases
    for (std::size_t i = 0; i < releases.size(); ++i) {
      const auto [slot, at] = releases[i];
      resolve(slot, at + entries_[slot].latency);
    }
    releases.clear();
    if (unresolved_ != 0 && !memory_.failure()) {
      for (; ends_[head_] < unknown; head_ = after(head_)) {
        before_head_ = std::max(before_head_, ends_[head_]);
      }
      // With nothing older left, only an access can be unresolved.
      memory_.commit(*entries_[head_].access, before_head_);
    }
  } while (!releases.empty());

  if (awaited_ != Awaited::nothing && has_come(awaited_)) {
    come_.notify();
  }
}

bool Window::has_come(Awaited awaited) const {
  const bool all_answered = memory_.requester.outstanding() == 0 && fetches_.outstanding() == 0;
  if (memory_.failure()) {
    return all_answered;
  }
  switch (awaited) {
    case Awaited::nothing:
      break;
    case Awaited::room:
      return ends_[tail_] < unknown;
    case Awaited::fetch:
      return fetches_.outstanding() == 0;
    case Awaited::instructions:
      return unresolved_ == 0 && !memory_.has_buffered_stores();
    case Awaited::answers:
      return all_answered;
  }
  return true;
}

void Window::await(Awaited awaited) {
  while (!has_come(awaited)) {
    awaited_ = awaited;
    sc_core::wait(come_);
  }
  awaited_ = Awaited::nothing;
  if (memory_.failure()) {
    front_ = clock_.not_before_now(front_);
    throw AccessError(*memory_.failure());
  }
}

void Window::make_room() {
  if (ends_[tail_] >= unknown) {
    await(Awaited::room);
  }
  front_ = std::max(front_, ends_[tail_]);
}

// No instruction enters while fetch waits, but those in the window go on.
void Window::fetch(bus::Payload& payload) {
  make_room();
  fetches_.send(payload, now());
  await(Awaited::fetch);
  front_ = clock_.not_before_now(front_);
}

void Window::drain() {
  await(Awaited::instructions);
  front_ = std::max({front_, latest_, memory_.last_ended()});
}

void Window::fence() {
  drain();
  await(Awaited::answers);
  front_ = clock_.not_before(front_, memory_.written_back());
}

void Window::synchronise_instructions() {
  drain();
  issue_for_kernel({LineAccess::Kind::order, 0, {}, Maintenance::clean_all});
  fence();
  instruction_port_.maintain(Maintenance::invalidate_all, 0);
}

void Window::sleep_until(Time instant) {
  drain();
  if (instant > now()) {
    restart_clock(instant);
  }
}

void Window::restart_clock(Time instant) {
  front_ = clock_.restart(front_, instant);
  latest_ = 0;
  std::ranges::fill(ends_, 0);
  results_.fill(0);
  memory_.forget_ticks();
}

bool Window::keep_step() {
  if (front_ > TickClock::late) {
    drain();
    restart_clock(now());
  }
  if (retired_ < next_step_) {
    return false;
  }
  next_step_ = retired_ + instructions_per_step;
  sc_core::wait(bus::delay_until(now()));
  await(Awaited::nothing);
  return true;
}

std::string Window::waiting_for() const {
  if (awaited_ == Awaited::nothing) {
    return {};
  }
  if (fetches_.outstanding() != 0) {
    return "an instruction fetch";
  }
  return fmt::format("{} of its data accesses, {} of them not yet taken",
                     memory_.requester.outstanding(), memory_.requester.not_taken());
}

}  // namespace memgrove::cpu
