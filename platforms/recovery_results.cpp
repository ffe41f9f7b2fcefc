#include "platforms/recovery_results.hpp"

namespace memgrove::platforms {

protection::RecoveryCost::Memory streaming_pace(const memory::MemorySettings& device) {
  const auto read_latency = static_cast<double>(device.read_latency);
  const auto write_latency = static_cast<double>(device.write_latency);
  if (device.technology == memory::Technology::fixed) {
    return {.read_latency = read_latency, .write_latency = write_latency};
  }
  const auto channels = static_cast<double>(device.channels);
  const auto line = static_cast<double>(device.line_time());
  if (device.technology == memory::Technology::dram) {
    return {line / channels, line / channels, static_cast<double>(device.time(device.cl)) + line};
  }
  const auto banks = static_cast<double>(device.ranks * device.bank_groups * device.banks);
  return {std::max(line, (read_latency + line) / banks) / channels,
          std::max(line, (write_latency + line) / banks) / channels, read_latency + line};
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
