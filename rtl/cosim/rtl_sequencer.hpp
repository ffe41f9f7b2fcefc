#pragma once

#include <list>

#include "protection/hardware/sequencer.hpp"
#include "rtl/cosim/feeds.hpp"
#include "rtl/cosim/wire.hpp"
#include "rtl/verilated/sharing.hpp"

namespace memgrove::rtl {

// Drives a Verilated unit: it plays the engine's buffer on one side, and joins the unit to its
// cores on the other. The cycle ends with ClockDomain::clock.
//
// A unit whose state is in shares gets its key and its blocks freshly split, and exchanges shares
// with an RTL core as they are.
class RtlSequencer final : public protection::Sequencer {
 public:
  RtlSequencer(Model& model, const protection::Mode& mode, const Transactor& transactor,
               std::uint64_t seed = 0, Randomness randomness = Randomness::fresh);

  void admit(protection::Flight& flight) override;
  void step(protection::Cycle now, protection::CorePorts& ports) override;

  // If set, it is asked for each stream in each cycle whether the engine holds that stream up.
  std::function<bool()> stalls;

 private:
  struct Stream {
    Wire valid;
    Wire ready;
    Wire data;
  };
  struct CoreWires {
    Wire in_valid, in_ready, key, tweak, decrypt, input;
    Wire out_valid, out_ready, result;
  };
  struct Job {
    protection::Flight& flight;
    Feed feed;
    bool taken = false;
    std::array<std::size_t, Feed::inputs> given{};
    std::array<std::size_t, Feed::outputs> written{};
  };

  // A value, split or added up if the unit has shares.
  template <typename Value>
  void put(const Wire& wire, const Value& value);
  template <typename Value>
  Value get(const Wire& wire) const;

  void put_keys();
  void put_result(const CoreWires& wires, const protection::Core& core);
  void offer_job(const Job& job);
  // Returns the job whose beat is on offer, if any.
  Job* offer_beat(Feed::Input input, protection::Cycle now);
  void settle(protection::CorePorts& ports);
  void take_beat(Feed::Output output);
  void retire(protection::Cycle now);

  Model& model_;
  const protection::Mode& mode_;
  const Transactor& transactor_;
  const std::vector<KeyRegister> keys_;
  const std::size_t shares_;
  const Randomness randomness_;
  Random masks_;
  Wire job_valid_, job_ready_, operation_, blocks_, count_, first_, leading_;
  Wire blocks_tail_, count_tail_;
  Wire address_, old_nonce_, new_nonce_;
  std::array<Stream, Feed::inputs> inputs_;
  std::array<Stream, Feed::outputs> outputs_;
  std::array<CoreWires, protection::roles> cores_;
  std::array<protection::CoreInput, protection::roles> core_inputs_{};
  std::list<Job> jobs_;
};

}  // namespace memgrove::rtl
