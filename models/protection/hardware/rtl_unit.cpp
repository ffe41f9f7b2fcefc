#include "protection/hardware/rtl_unit.hpp"

#include "protection/failure.hpp"
#include "protection/hardware/vector_line.hpp"

namespace memgrove::protection {

RtlUnit::RtlUnit(const UnitDesign& design, UnitParts parts, Lockstep lockstep)
    : design_(design), datapath_(design, std::move(parts)) {
  if (lockstep == Lockstep::on) {
    twin_.emplace(design, UnitParts(design));
  }
}

std::unique_ptr<RtlUnit::Ticket> RtlUnit::dispatch(CipherJob& job, const JobShape& shape,
                                                   Time start, Cycle data_delay, Cycle occupancy) {
  auto ticket = std::make_unique<Ticket>();
  ticket->unit_ = this;
  ticket->job_ = &job;
  ticket->flight_ = std::make_shared<Flight>(job, shape);
  ticket->flight_->start = start;
  ticket->flight_->data_delay = data_delay;
  ticket->flight_->occupancy = occupancy;
  if (twin_) {
    ticket->given_.emplace(job);
    ticket->given_->job.operation = shape.operation;
  }
  datapath_.enqueue(ticket->flight_);
  return ticket;
}

Time RtlUnit::Ticket::decrypted() {
  const Cycle cycles = unit_->datapath_.run_until(*flight_, &Flight::decrypted);
  hand_over_message();
  return flight_->start + unit_->design_.time_of(cycles);
}

Time RtlUnit::Ticket::done() {
  const Cycle cycles = unit_->datapath_.run_until(*flight_, &Flight::finished);
  if (given_) {
    compare_with_twin();
  }
  hand_over_message();
  job_->old_tag = flight_->job.old_tag;
  job_->new_tag = flight_->job.new_tag;
  return flight_->start + unit_->design_.time_of(cycles);
}

// Only once, since a scheme may work on plaintext that it got early.
void RtlUnit::Ticket::hand_over_message() {
  if (!std::exchange(message_handed_over_, true)) {
    std::ranges::copy(flight_->job.stored, job_->stored.begin());
    std::ranges::copy(flight_->job.plain, job_->plain.begin());
  }
}

void RtlUnit::Ticket::compare_with_twin() const {
  const Mode& mode = unit_->design_.mode;
  JobCopy twin(given_->job);
  mode.execute(twin.job);
  const CipherJob& rtl = flight_->job;
  const Cycle expected =
      unit_->twin_->timing_of(given_->job, flight_->shape).finish.with(flight_->data_delay);

  std::string difference;
  if (!std::ranges::equal(twin.job.stored, rtl.stored) ||
      !std::ranges::equal(twin.job.plain, rtl.plain)) {
    difference = "gave another message than its twin";
  } else if (twin.job.old_tag != rtl.old_tag || twin.job.new_tag != rtl.new_tag) {
    difference = "gave another tag than its twin";
  } else if (expected != *flight_->finished) {
    difference = fmt::format("took {} cycles and its twin {}", *flight_->finished, expected);
  } else {
    return;
  }
  throw Failure(Failure::Kind::rtl_error, rtl.address, rtl.level, flight_->start,
                fmt::format("{} {}. The job, with the twin's results:\n{}", mode.name, difference,
                            vector_line(mode, given_->job, twin.job)));
}

}  // namespace memgrove::protection
