#include "os/time_calls.hpp"

#include "os/guest_fault.hpp"
#include "os/image.hpp"

namespace memgrove::os {
namespace {

constexpr std::uint64_t last_second = last_day * day / second;
constexpr Time clock_tick = second / clock_ticks_per_second;

// A timespec or a timeval.
void write_time(const SystemCall& call, Address address, Time time, Time unit) {
  call.memory.write_words(address, {time / second, time % second / unit});
}

}  // namespace

Served TimeCalls::serve(const SystemCall& call) {
  switch (call.number) {
    case CallNumber::clock_gettime:
      write_time(call, call[1], read_clock(call), nanosecond);
      return 0;
    case CallNumber::clock_getres:
      read_clock(call);
      if (call[1] != 0) {
        write_time(call, call[1], nanosecond, nanosecond);
      }
      return 0;
    case CallNumber::gettimeofday:
      if (call[0] != 0) {
        write_time(call, call[0], call.machine.now(), microsecond);
      }
      if (call[1] != 0) {
        call.memory.write_words(call[1], {0});
      }
      return 0;
    case CallNumber::times:
      if (call[0] != 0) {
        call.memory.write_words(call[0], {processor_time(call) / clock_tick, 0, 0, 0});
      }
      return call.machine.now() / clock_tick;
    case CallNumber::getrusage: {
      constexpr int children = -1;
      constexpr std::size_t rusage_bytes = 144;
      const Time used = call.int_at(0) == children ? 0 : processor_time(call);
      call.memory.write(call[1], std::string(rusage_bytes, '\0'));
      write_time(call, call[1], used, microsecond);
      return 0;
    }
    case CallNumber::nanosleep:
      sleep(call, call[0], false);
      return 0;
    case CallNumber::clock_nanosleep:
      read_clock(call);
      sleep(call, call[2], (call[1] & 1) != 0);
      return 0;
    case CallNumber::futex:
      return futex(call);
    default:
      return std::nullopt;
  }
}

Time TimeCalls::read_clock(const SystemCall& call) const {
  constexpr int process_clock = 2;
  constexpr int thread_clock = 3;
  constexpr int last_clock = 11;
  const int clock = call.int_at(0);
  require(clock <= last_clock, EINVAL);
  // A negative number names the processor time of some process or thread.
  return clock < 0 || clock == process_clock || clock == thread_clock ? processor_time(call)
                                                                      : call.machine.now();
}

void TimeCalls::sleep(const SystemCall& call, Address timespec, bool absolute) {
  const std::uint64_t seconds = call.memory.read_word(timespec);
  const std::uint64_t nanoseconds = call.memory.read_word(timespec + 8);
  require(static_cast<std::int64_t>(seconds) >= 0 && nanoseconds < second / nanosecond, EINVAL);
  const Time now = call.machine.now();
  const Time start = absolute ? 0 : now;
  if (start / second + seconds >= last_second) {
    throw GuestFault("the program sleeps beyond day {}, where simulated time ends", last_day);
  }
  const Time end = start + seconds * second + nanoseconds * nanosecond;
  if (end > now) {
    call.machine.sleep_until(end);
    slept_ += end - now;
  }
}

// With one thread there is nobody to wake, and nobody to be woken by.
std::uint64_t TimeCalls::futex(const SystemCall& call) {
  enum Command { wait = 0, wake = 1, wait_bitset = 9, wake_bitset = 10 };
  const int command = call.int_at(1) & 0x7f;
  if (command == wake || command == wake_bitset) {
    return 0;
  }
  require(command == wait || command == wait_bitset, ENOSYS);
  require(call.memory.read_word(call[0], 4) == static_cast<std::uint32_t>(call[2]), EAGAIN);
  if (call[3] == 0) {
    throw GuestFault("deadlock: the program's only thread waits on the futex at {:#x}", call[0]);
  }
  sleep(call, call[3], command == wait_bitset);
  throw CallFailure(ETIMEDOUT);
}

}  // namespace memgrove::os
