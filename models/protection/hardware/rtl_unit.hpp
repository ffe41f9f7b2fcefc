#pragma once

#include "protection/hardware/job_timer.hpp"

namespace memgrove::protection {

// A unit with some of its blocks in RTL. A job's bytes and cycles both come from running it.
class RtlUnit {
 public:
  // A job that has been dispatched. It may be dropped unfinished.
  class Ticket {
   public:
    // Each runs the unit that far, hands the results to the job, and returns the instant.
    Time decrypted();
    Time done();

   private:
    friend RtlUnit;

    void hand_over_message();
    void compare_with_twin() const;

    RtlUnit* unit_ = nullptr;
    CipherJob* job_ = nullptr;
    std::shared_ptr<Flight> flight_;
    // The job as it was given, in lockstep only.
    std::optional<JobCopy> given_;
    bool message_handed_over_ = false;
  };

  // In lockstep, each job is compared with the twin, and the first difference is a Failure.
  RtlUnit(const UnitDesign& design, UnitParts parts, Lockstep lockstep);

  std::unique_ptr<Ticket> dispatch(CipherJob& job, const JobShape& shape, Time start,
                                   Cycle data_delay, Cycle occupancy);

 private:
  const UnitDesign& design_;
  Datapath datapath_;
  std::optional<JobTimer> twin_;
};

}  // namespace memgrove::protection
