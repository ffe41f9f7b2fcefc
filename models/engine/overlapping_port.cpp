#include "engine/overlapping_port.hpp"

namespace memgrove::engine {

OverlappingPort::OverlappingPort(tlm::tlm_initiator_socket<>& socket,
                                 protection::CipherUnits& cipher_units,
                                 std::function<void(const protection::Failure&)> failed)
    : MemoryPort(socket, cipher_units),
      failed_(std::move(failed)),
      requester_(
          socket, [this](bus::Payload& payload) { finish(static_cast<Access&>(payload)); },
          [this](bus::Payload& /*accepted*/) { note_event(); }),
      results_([this](const DueResult& due) { deliver(due); }) {}

// RTL runs only when a result is due, so the jobs that start before then overlap this one.
void OverlappingPort::submit(protection::CipherJob& job) {
  protection::UnitPool::Started started = units.start(job);
  const std::shared_ptr<Ticket> ticket = std::move(started.ticket);
  const auto announce = [&](Completion& completion, Time at, Time (Ticket::*reach)()) {
    completion.open();
    results_.push({&completion, at, ticket, reach, &job}, at);
  };
  if (job.hurried) {
    announce(job.decrypted, started.ends.decrypted, &Ticket::decrypted);
  }
  announce(job.done, started.ends.done, &Ticket::done);
}

void OverlappingPort::wait(Time at, Completion& reached) {
  reached.open();
  results_.push({&reached, at, nullptr, nullptr, nullptr}, at);
}

void OverlappingPort::cut_power() {
  powered_ = false;
  requester_.withdraw([this](bus::Payload& lost) { lost_.push_back(&static_cast<Access&>(lost)); });
}

void OverlappingPort::resume() {
  while (!lost_.empty()) {
    Access& access = *lost_.back();
    lost_.pop_back();
    leave_gate(access);
    access.release();
  }
  halted_ = false;
  powered_ = true;
}

void OverlappingPort::deliver(const DueResult& due) {
  note_event();
  if (halted_) {
    return;
  }
  try {
    const Time at = due.ticket ? (*due.ticket.*due.reach)() : due.at;
    if (on_job_end && due.reach == &Ticket::done) {
      on_job_end(*due.job);
    }
    due.completion->close(at);
  } catch (const protection::Failure& failed) {
    failed_(failed);
  }
}

void OverlappingPort::read_line(const Transfer& part, Time at, Completion& arrived) {
  Access& access = pool_.take();
  bus::prepare(access, tlm::TLM_READ_COMMAND, line_of(part.address), access.line);
  start(access, part, at, arrived);
}

void OverlappingPort::write_line(const Transfer& part, Time at, Completion& accepted) {
  Access& access = pool_.take();
  std::ranges::copy(part.data, access.line.begin());
  bus::prepare(access, tlm::TLM_WRITE_COMMAND, part.address,
               Bytes(access.line).first(part.data.size()));
  start(access, part, at, accepted);
}

void OverlappingPort::start(Access& access, const Transfer& part, Time at, Completion& completion) {
  completion.open();
  access.part = part;
  access.completion = &completion;
  access.at = at;
  access.exclusive = access.is_write();
  if (gate_.enter(part.address / line_bytes, access)) {
    requester_.send(access, at);
  }
}

void OverlappingPort::leave_gate(const Access& access) {
  gate_.leave(access.part.address / line_bytes, [this](Access& waiting) {
    powered_ ? requester_.send(waiting, waiting.at) : lost_.push_back(&waiting);
  });
}

void OverlappingPort::finish(Access& access) {
  note_event();
  if (!access.is_response_ok()) {
    failed_({protection::Failure::Kind::memory_error, access.part.address, {}, bus::now()});
  }
  leave_gate(access);
  if (!halted_) {
    if (access.is_read()) {
      access.part.read_from(access.line);
    }
    access.completion->close(bus::now());
  }
  access.release();
}

}  // namespace memgrove::engine
