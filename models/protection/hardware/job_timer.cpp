#include "protection/hardware/job_timer.hpp"

namespace memgrove::protection {

std::size_t JobTimer::HashShape::operator()(const JobShape& shape) const {
  return static_cast<std::size_t>(shape.operation) ^ std::size_t{shape.blocks} << 2 ^
         std::size_t{shape.changed} << 16 ^ std::size_t{shape.first_changed} << 32 ^
         std::size_t{shape.leading} << 48;
}

const JobTiming& JobTimer::look_up(const CipherJob& job, const JobShape& shape) {
  if (timings_.empty()) {
    // No job needs a core sooner than one that opens a whole message does.
    CipherJob whole = job;
    whole.operation = Operation::open;
    whole.stored = whole.plain = job.stored.empty() ? job.plain : job.stored;
    whole.patch = nullptr;
    whole.window = {};
    run(whole, design_.mode.shape(whole), 0);
  }
  auto found = timings_.find(shape);
  if (found == timings_.end()) {
    found = timings_.emplace(shape, measure(job, shape)).first;
  }
  latest_ = *found;
  return latest_.second;
}

// A schedule is made of sums and maxima, so two runs tell it for any arrival of the message.
JobTiming JobTimer::measure(const CipherJob& job, const JobShape& shape) {
  const Run prompt = run(job, shape, 0);
  const Cycle delay = prompt.finish;
  const Run late = run(job, shape, delay);
  const auto span = [&](Cycle Run::* point) {
    const Cycle lost =
        std::clamp(late.*point, prompt.*point, prompt.*point + delay) - prompt.*point;
    return Span{prompt.*point, delay - lost, design_.time_of(prompt.*point)};
  };
  JobTiming timing{span(&Run::finish), span(&Run::decrypted), span(&Run::occupancy)};
  timing.slack_time = design_.time_of(timing.finish.slack);
  return timing;
}

JobTimer::Run JobTimer::run(const CipherJob& job, const JobShape& shape, Cycle data_delay) {
  const auto flight = std::make_shared<Flight>(job, shape);
  flight->data_delay = data_delay;
  idle_.enqueue(flight);
  Run result{idle_.run_until(*flight, &Flight::finished), flight->decrypted.value_or(0),
             flight->released};

  const auto uses = idle_.take_core_use();
  for (std::size_t role = 0; role < roles; ++role) {
    if (const Datapath::CoreUse& use = uses[role]; use.first) {
      leads_[role] = leads_[role].value_or(*use.first - *flight->admitted);
      const Cycle needed_from = *flight->admitted + *leads_[role];
      result.occupancy = std::max(result.occupancy, std::max(use.free, needed_from) - needed_from);
    }
  }
  idle_.rest(*flight->admitted + result.occupancy);
  return result;
}

}  // namespace memgrove::protection
