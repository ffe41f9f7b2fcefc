#include "platforms/recovery_results.hpp"

namespace memgrove::platforms {
namespace {

using Pace = protection::RecoveryCost::Memory;

// Under the `rows` mapping a stream stays in one bank group.
Pace pace_of_dram(const memory::MemorySettings& device) {
  const auto time = [&](std::uint64_t cycles) {
    return static_cast<double>(device.time(std::max(cycles, device.burst)));
  };
  const auto channels = static_cast<double>(device.channels);
  const double latency = time(device.cl + device.burst);
  if (device.mapping == memory::Mapping::lines) {
    return {time(device.ccd_s) / channels, time(device.ccd_s) / channels, latency};
  }
  return {time(device.ccd_l) / channels, time(device.ccd_l_wr.value_or(device.ccd_l)) / channels,
          latency};
}

Pace pace_of_nvm(const memory::MemorySettings& device, const protection::RecoveryCost& cost) {
  const auto line = static_cast<double>(device.line_time());
  const auto interval = [&](Time latency, std::uint64_t banks) {
    return std::max(line / static_cast<double>(device.channels),
                    (static_cast<double>(latency) + line) / static_cast<double>(banks));
  };
  const std::uint64_t banks = device.channels * device.ranks * device.bank_groups * device.banks;
  return {interval(device.read_latency, banks),
          interval(device.write_latency, cost.banks_written(banks)),
          static_cast<double>(device.read_latency) + line};
}

}  // namespace

double recovery_time(const protection::RecoveryCost& cost, const protection::RecoveryWork& work,
                     const memory::MemorySettings& device) {
  switch (device.technology) {
    case memory::Technology::dram:
      return cost.time(work, pace_of_dram(device));
    case memory::Technology::nvm:
      return cost.time(work, pace_of_nvm(device, cost));
    default:
      return cost.time(work, {.read_latency = static_cast<double>(device.read_latency),
                              .write_latency = static_cast<double>(device.write_latency)});
  }
}

boost::json::object recovery_result(const protection::RecoveryCost& cost,
                                    const protection::RecoveryWork& work, double picoseconds,
                                    std::uint64_t recoveries) {
  const auto mean = [&](auto total) {
    return static_cast<double>(total) / static_cast<double>(std::max<std::uint64_t>(recoveries, 1));
  };
  boost::json::object jobs;
  for (std::size_t kind = 0; kind < protection::unit_kinds; ++kind) {
    jobs[protection::unit_names.at(kind)] = mean(work.jobs.at(kind));
  }
  return {{"time_ns", mean(picoseconds) / nanosecond},
          {"read_bytes", mean(work.lines_read) * line_bytes},
          {"written_bytes", mean(work.lines_written) * line_bytes},
          {"cipher_blocks", mean(cost.cipher_blocks(work))},
          {"jobs", jobs}};
}

}  // namespace memgrove::platforms
