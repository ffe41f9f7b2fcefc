#include "cpu/trace_core.hpp"

#include <utility>

#include "base/errors.hpp"
#include "cpu/pipeline.hpp"

namespace memgrove::cpu {
namespace {

constexpr unsigned records_per_turn = 256;

// Only ChampSim's traces name registers, and these are its numbers.
constexpr std::uint8_t stack_pointer = 6;
constexpr std::uint8_t flags = 25;
constexpr std::uint8_t instruction_pointer = 26;

// Nothing waits for a branch, which is predicted. Nor, as in ChampSim, does anything wait for the
// stack pointer when it moves by a constant, as in a push, pop, call or return.
Operands operands_of(const trace::Instruction& instruction) {
  const bool moves_stack_by_constant =
      !instruction.accesses.empty() || std::ranges::all_of(instruction.sources, [](auto source) {
        return source == 0 || source == stack_pointer || source == flags ||
               source == instruction_pointer;
      });
  Operands operands;
  std::ranges::copy(instruction.sources, operands.sources.begin());
  std::ranges::transform(
      instruction.destinations, operands.destinations.begin(), [&](Operands::Register written) {
        const bool is_known = written == 0 || written == instruction_pointer ||
                              (written == stack_pointer && moves_stack_by_constant);
        return is_known ? Operands::nowhere : written;
      });
  return operands;
}

}  // namespace

TraceCore::TraceCore(const sc_core::sc_module_name& name, const CoreSettings& settings,
                     trace::InstructionSource& source, os::Placement placement,
                     std::uint64_t memory_bytes, std::uint64_t seed, bus::Timing timing,
                     bus::RunControl control)
    : Processor(name, settings, timing, std::move(control), Loads::are_discarded),
      source_(source),
      memory_bytes_(memory_bytes),
      frames_(memory_bytes, placement, seed),
      contents_(seed, Stream::traffic_data) {}

void TraceCore::attach(Pipeline& pipeline, Window* /*window*/) {
  if (std::exchange(pipeline_, &pipeline) == nullptr) {
    has_next_ = source_.next(next_);
  }
}

Event TraceCore::advance(std::uint64_t budget) {
  for (unsigned turn = 0; turn < records_per_turn && budget != 0 && has_next_; ++turn) {
    if (const std::uint64_t bubbles = std::min(next_.bubbles_before, budget); bubbles != 0) {
      pipeline_->retire_bubbles(bubbles);
      next_.bubbles_before -= bubbles;
      budget -= bubbles;
    }
    if (budget != 0) {
      play();
      --budget;
      has_next_ = source_.next(next_);
    }
  }
  return has_next_ ? Event::none : Event::input_ends;
}

void TraceCore::play() {
  if (is_skipping()) {
    pipeline_->retire_bubbles(1);
    return;
  }
  if (next_.pc && fetched_line_ != *next_.pc / line_bytes) {
    fetched_line_ = *next_.pc / line_bytes;
    pipeline_->instruction_port().read(translate(*next_.pc), {buffer_.data(), 1});
  }
  pipeline_->begin(operands_of(next_), pipeline_->retired());
  for (const trace::Access& access : next_.accesses) {
    play(access);
  }
  pipeline_->retire();
}

// A write-back is a store of the whole line, which needs no read.
void TraceCore::play(const trace::Access& access) {
  using Kind = trace::Access::Kind;
  const Transfer whole = access.kind == Kind::writeback
                             ? Transfer{line_of(access.address), {buffer_.data(), line_bytes}}
                             : Transfer{access.address, {buffer_.data(), access.size}};
  whole.for_each_block(os::page_bytes, [&](const Transfer& part) {
    if (access.kind == Kind::load) {
      pipeline_->load(translate(part.address), part.data);
    } else {
      contents_.fill(part.data);
      pipeline_->store(translate(part.address), part.data);
    }
  });
}

Address TraceCore::translate(Address address) {
  auto placed = frame_of_page_.find(address / os::page_bytes);
  if (placed == frame_of_page_.end()) {
    if (pages_touched() == memory_bytes_ / os::page_bytes) {
      throw InputError(
          "{}: with the page of {:#x} the trace has touched {}, and protected memory is {}; raise "
          "protection.size",
          source_.position(), address, format_size((pages_touched() + 1) * os::page_bytes),
          format_size(memory_bytes_));
    }
    placed = frame_of_page_.emplace(address / os::page_bytes, frames_.take().address).first;
  }
  return placed->second + address % os::page_bytes;
}

std::string TraceCore::position(std::optional<std::uint64_t> origin) const {
  return fmt::format("instruction {} of the trace", origin.value_or(instructions()) + 1);
}

}  // namespace memgrove::cpu
