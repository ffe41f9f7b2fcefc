#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <exception>
#include <memory>
#include <optional>

#include "bus/ending.hpp"
#include "bus/run_control.hpp"
#include "bus/stall.hpp"
#include "bus/timing.hpp"
#include "bus/tlm.hpp"
#include "cpu/core_settings.hpp"
#include "cpu/event.hpp"

namespace memgrove::cpu {

class Pipeline;
class PrivateMemory;
class Timeline;
class Window;

// What the cores for programs and for traces share: the sockets, the pipeline of either timing
// style, and the course of a run. Its thread returns when the run ends.
class Processor : public sc_core::sc_module, public bus::Stallable {
 public:
  tlm_utils::simple_initiator_socket<Processor> instruction_port{"instruction_port"};
  tlm_utils::simple_initiator_socket<Processor> data_port{"data_port"};

  ~Processor() override;

  // It is `running` until every access has been answered.
  const bus::Ending& ending() const { return ending_; }
  // The InputError that ended the run as a fault, for the caller of sc_start to throw; or null.
  std::exception_ptr input_error() const { return input_error_; }

  // Of the whole run, in which a skipped instruction takes one cycle.
  std::uint64_t instructions() const;
  Time finished_at() const;

  // The measured part: its time, its instructions, and how many came before it. All are zero if
  // the run ended before it.
  Time measured_time() const { return measured_to_.time - measured_from_.time; }
  std::uint64_t measured_items() const {
    return measured_to_.instructions - measured_from_.instructions;
  }
  std::uint64_t items_before_measuring() const { return measured_from_.instructions; }
  // Whether that part lies within a region of interest that the program marked.
  bool measured_region() const { return region_ != Region::unmarked; }

  std::string waiting_for() const override;

 protected:
  // Whether loads return data, for which an approximately timed core needs its own copy of memory.
  enum class Loads { are_used, are_discarded };

  Processor(const sc_core::sc_module_name& name, const CoreSettings& settings, bus::Timing timing,
            bus::RunControl control, Loads loads);

  const CoreSettings& settings() const { return settings_; }
  bool is_skipping() const { return skipping_; }

 private:
  SC_HAS_PROCESS(Processor);

  struct Point {
    std::uint64_t instructions = 0;
    Time time = 0;
  };
  enum class Region { unmarked, open, passed_over, measured };

  // Instructions go through this pipeline from now on. The first is untimed, and serves for loading
  // and skipping. `window` is the same object, or null if that is no Window.
  virtual void attach(Pipeline& pipeline, Window* window) = 0;
  // Retires at most `budget` instructions, which is not zero. Throws GuestFault, AccessError,
  // InputError and Interrupted.
  virtual Event advance(std::uint64_t budget) = 0;
  // Such as "pc 0x10400": the instruction in hand, or the one that Pipeline::begin was told of.
  virtual std::string position(std::optional<std::uint64_t> origin) const = 0;
  virtual void warn(const std::string& /*message*/) {}

  void thread();
  void catching(const std::function<void()>& work);
  void run();
  // False if the input ends first. Throws Interrupted if the heartbeat says so.
  bool run_until(std::uint64_t count);
  void begin_timing(const std::shared_ptr<PrivateMemory>& memory, const Timeline& skipped);
  void mark(Event event);
  void start_measuring();
  void tell_platform(const std::function<void()>& listener);
  Point here() const;

  tlm::tlm_sync_enum instruction_answer(bus::Payload& payload, tlm::tlm_phase& phase,
                                        sc_core::sc_time& delay);
  tlm::tlm_sync_enum data_answer(bus::Payload& payload, tlm::tlm_phase& phase,
                                 sc_core::sc_time& delay);

  CoreSettings settings_;
  bus::Timing timing_;
  bus::RunControl control_;
  Loads loads_;
  std::unique_ptr<Pipeline> pipeline_;
  Window* window_ = nullptr;

  bool skipping_ = true;
  bool warm_ = false;
  Region region_ = Region::unmarked;
  bool has_ignored_mark_ = false;
  Point measured_from_;
  Point measured_to_;
  std::uint64_t last_heartbeat_ = 0;

  // Why no more is run. It becomes the ending once the last answer is in.
  bus::Ending stop_;
  bus::Ending ending_;
  std::exception_ptr input_error_;
};

}  // namespace memgrove::cpu
