#include "engine/server.hpp"

#include <stdexcept>

#include "bus/timer.hpp"

namespace memgrove::engine {

using protection::Task;

void Server::flush_metadata() {
  bus::wait_until_idle();
  while (!failure && scheme->evict()) {
    carry_out(scheme->tidy(bus::now()));
  }
}

std::optional<Time> Server::restart() {
  drop_work();
  scheme->lose_power();
  return carry_out(scheme->recover(bus::now()));
}

std::optional<protection::Repair> Server::repair() {
  if (!failure) {
    throw std::logic_error("the engine has no failure to repair");
  }
  const protection::Failure cause = *failure;
  if (cause.kind != protection::Failure::Kind::integrity) {
    return std::nullopt;
  }
  drop_work();
  protection::Repair repair;
  const auto attempt = [&]() -> Task<Time> {
    repair = co_await scheme->repair(cause, std::max(cause.time, bus::now()));
    co_return repair.done;
  };
  return carry_out(attempt()) ? std::optional(repair) : std::nullopt;
}

void Server::renew() {
  drop_work();
  scheme->lose_power();
  scheme->renew();
}

void Server::drop_work() {
  bus::wait_until_idle();
  forget_requests();
  failure.reset();
}

std::optional<Time> Server::carry_out(Task<Time> task) {
  const auto watch = [&]() -> Task<Time> {
    try {
      co_return co_await task;
    } catch (const protection::Failure& failed) {
      fail(failed);
      co_return failed.time;
    }
  };
  const Task<Time> watched = watch();
  bus::wait_until_idle();
  if (failure) {
    return std::nullopt;
  }
  const Time end = watched.result();
  sc_core::wait(bus::delay_until(end));
  return end;
}

}  // namespace memgrove::engine
