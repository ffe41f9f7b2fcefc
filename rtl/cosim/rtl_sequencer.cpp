#include "rtl/cosim/rtl_sequencer.hpp"

#include <stdexcept>

#include "protection/hardware/core_catalogue.hpp"

namespace memgrove::rtl {

using namespace protection;

RtlSequencer::RtlSequencer(Model& model, const Mode& mode, const Transactor& transactor,
                           std::uint64_t seed, Randomness randomness)
    : model_(model),
      mode_(mode),
      transactor_(transactor),
      keys_(transactor.keys(mode)),
      shares_(model.width("cipher_data_i") / describe(*mode.cores.cipher).data_bits),
      randomness_(randomness),
      masks_(masks_for(Masked::unit, seed)),
      job_valid_(model, "job_valid_i"),
      job_ready_(model, "job_ready_o"),
      operation_(model, "job_operation_i"),
      blocks_(model, "job_blocks_i"),
      count_(model, "job_count_i"),
      first_(model, "job_first_i"),
      leading_(model, "job_leading_i"),
      blocks_tail_(model, "job_blocks_tail_i"),
      count_tail_(model, "job_count_tail_i"),
      address_(model, "job_address_i"),
      old_nonce_(model, "job_old_nonce_i"),
      new_nonce_(model, "job_new_nonce_i") {
  const auto in = [&](const std::string& name) {
    return Stream{
        {model, name + "_valid_i"}, {model, name + "_ready_o"}, {model, name + "_data_i"}};
  };
  const auto out = [&](const std::string& name) {
    return Stream{
        {model, name + "_valid_o"}, {model, name + "_ready_i"}, {model, name + "_data_o"}};
  };
  const auto core = [&](const std::string& role) {
    const auto wire = [&](const char* name) { return Wire(model, role + name); };
    return CoreWires{wire("_in_valid_o"),  wire("_in_ready_i"),  wire("_key_o"),
                     wire("_tweak_o"),     wire("_decrypt_o"),   wire("_data_o"),
                     wire("_out_valid_i"), wire("_out_ready_o"), wire("_data_i")};
  };
  inputs_ = {in("stored_in"), in("plain_in"), in("word_in")};
  outputs_ = {out("plain_out"), out("stored_out"), out("old_tag"), out("new_tag")};
  cores_ = {core("cipher"), core("inverse"), core("helper")};
  put_keys();
}

template <typename Value>
void RtlSequencer::put(const Wire& wire, const Value& value) {
  if (shares_ == 1) {
    wire.put(value);
    return;
  }
  Random same = masks_;
  split(&value, wire.storage().size() / shares_, wire.storage(), shares_, randomness_,
        randomness_ == Randomness::fresh ? masks_ : same);
}

template <typename Value>
Value RtlSequencer::get(const Wire& wire) const {
  if (shares_ == 1) {
    return wire.get<Value>();
  }
  Value value{};
  add_up(wire.storage(), shares_, &value, wire.storage().size() / shares_);
  return value;
}

void RtlSequencer::put_keys() {
  for (const KeyRegister& key : keys_) {
    CoreKey value{};
    std::ranges::copy(key.value, value.begin());
    put({model_, std::string(key.port)}, value);
  }
}

void RtlSequencer::put_result(const CoreWires& wires, const Core& core) {
  if (shares_ > 1 && core.result_shares().size() == wires.result.storage().size()) {
    std::ranges::copy(core.result_shares(), wires.result.storage().begin());
  } else {
    put(wires.result, *core.result());
  }
}

void RtlSequencer::admit(Flight& flight) {
  jobs_.push_back({flight, transactor_.feed(mode_, flight.job, flight.shape)});
}

void RtlSequencer::step(Cycle now, CorePorts& ports) {
  // The key is split anew for each call.
  if (shares_ > 1 && ports.front().offered != nullptr) {
    put_keys();
  }
  const auto offered = std::ranges::find(jobs_, false, &Job::taken);
  job_valid_.drive(offered != jobs_.end());
  if (offered != jobs_.end()) {
    offer_job(*offered);
  }
  std::array<Job*, Feed::inputs> giving{};
  for (std::size_t input = 0; input < Feed::inputs; ++input) {
    giving[input] = offer_beat(static_cast<Feed::Input>(input), now);
  }
  for (const Stream& output : outputs_) {
    output.ready.drive(!stalls || !stalls());
  }

  settle(ports);

  if (offered != jobs_.end() && job_ready_.is_high()) {
    offered->taken = true;
    offered->flight.released = now + 1 - *offered->flight.admitted;
  }
  for (std::size_t input = 0; input < Feed::inputs; ++input) {
    if (giving[input] != nullptr && inputs_[input].ready.is_high()) {
      ++giving[input]->given[input];
    }
  }
  for (std::size_t output = 0; output < Feed::outputs; ++output) {
    if (outputs_[output].valid.is_high() && outputs_[output].ready.is_high()) {
      take_beat(static_cast<Feed::Output>(output));
    }
  }
  retire(now);
}

void RtlSequencer::offer_job(const Job& job) {
  // The bits has_old, has_new and partial.
  constexpr std::array<std::uint8_t, 4> operations{0b100, 0b010, 0b110, 0b111};
  const JobShape& shape = job.flight.shape;
  operation_.put(operations[static_cast<std::size_t>(shape.operation)]);
  blocks_.put(shape.blocks);
  count_.put(job.feed.count);
  first_.put(shape.first_changed);
  leading_.put(shape.leading);
  blocks_tail_.put(job.feed.blocks_tail);
  count_tail_.put(job.feed.count_tail);
  address_.put(job.flight.job.address);
  old_nonce_.put(to_wide(job.flight.job.old_nonce));
  new_nonce_.put(to_wide(job.flight.job.new_nonce));
}

RtlSequencer::Job* RtlSequencer::offer_beat(Feed::Input input, Cycle now) {
  const auto job = std::ranges::find_if(jobs_, [input](const Job& each) {
    return each.given[input] < each.feed.beats[input].size();
  });
  inputs_[input].valid.drive(false);
  if (job == jobs_.end() || (stalls && stalls())) {
    return nullptr;
  }
  const Feed::Beat& beat = job->feed.beats[input][job->given[input]];
  if ((beat.waits_for_message && now < *job->flight.admitted + job->flight.data_delay) ||
      job->written[beat.after] < beat.written) {
    return nullptr;
  }
  inputs_[input].valid.drive(true);
  put(inputs_[input].data, beat.value());
  return &*job;
}

// A core's readiness may depend on whether the unit takes its result, and that on another core's.
void RtlSequencer::settle(CorePorts& ports) {
  for (std::size_t role = 0; role < roles; ++role) {
    if (Core* core = ports[role].core) {
      cores_[role].out_valid.drive(core->result() != nullptr);
      if (cores_[role].out_valid.is_high()) {
        put_result(cores_[role], *core);
      }
      cores_[role].in_ready.drive(core->ready(true));
    }
  }
  bool changed = true;
  for (std::size_t round = 0; changed; ++round) {
    if (round > roles) {
      throw std::runtime_error("the ready signals of the unit and its cores do not settle");
    }
    model_.evaluate();
    changed = false;
    for (std::size_t role = 0; role < roles; ++role) {
      if (Core* core = ports[role].core) {
        const CoreWires& wires = cores_[role];
        ports[role].taking = !wires.out_valid.is_high() || wires.out_ready.is_high();
        const bool ready = core->ready(ports[role].taking);
        changed = changed || ready != wires.in_ready.is_high();
        wires.in_ready.drive(ready);
      }
    }
  }
  for (std::size_t role = 0; role < roles; ++role) {
    const CoreWires& wires = cores_[role];
    ports[role].offered = nullptr;
    if (wires.in_valid.is_high()) {
      CoreInput& input = core_inputs_[role];
      input = {get<CoreKey>(wires.key), get<CoreData>(wires.input),
               wires.tweak.get<std::uint64_t>(), wires.decrypt.is_high()};
      if (shares_ > 1) {
        input.key_shares = wires.key.storage();
        input.data_shares = wires.input.storage();
      }
      ports[role].offered = &input;
    }
  }
}

void RtlSequencer::take_beat(Feed::Output output) {
  const auto job = std::ranges::find_if(jobs_, [output](const Job& each) {
    return each.written[output] < each.feed.sinks[output].beats;
  });
  if (job == jobs_.end()) {
    throw std::runtime_error("the unit gave a result that no job had asked for");
  }
  job->feed.sinks[output].take(job->written[output]++, get<Wide>(outputs_[output].data));
}

void RtlSequencer::retire(Cycle now) {
  jobs_.remove_if([now](const Job& job) {
    Flight& flight = job.flight;
    if (!flight.decrypted &&
        job.written[Feed::plain_out] == job.feed.sinks[Feed::plain_out].beats) {
      flight.decrypted = now - *flight.admitted;
    }
    if (job.taken && std::ranges::equal(job.written, job.feed.sinks, {}, {}, &Feed::Sink::beats)) {
      flight.finished = now - *flight.admitted;
    }
    return flight.finished.has_value();
  });
}

}  // namespace memgrove::rtl
