#include "traffic/traffic_settings.hpp"

#include "base/errors.hpp"

namespace memgrove::traffic {

const Pattern& find_pattern(std::string_view name) {
  const auto* found = std::ranges::find(patterns, name, &Pattern::name);
  if (found == patterns.end()) {
    throw InputError("--traffic must be random, stream or mix, not \"{}\"", name);
  }
  return *found;
}

void TrafficSettings::declare(Parameters& parameters) {
  parameters.declare("traffic.requests", requests, Range::count(1, 100'000'000'000, "requests"),
                     "Length of generated traffic.");
  parameters.declare("traffic.footprint", footprint, Range::size(line_bytes, pib),
                     "Addresses start at 0 and stay below this. Auto is the protected size.");
  parameters.declare("traffic.outstanding", outstanding, Range::count(1, 1024, "requests"),
                     "Reads in flight at once, of a pattern or a memory-side trace.");
  parameters.declare("traffic.posted_writes", posted_writes, Range::count(1, 1024, "requests"),
                     "Writes that may await acknowledgement at once.");
  parameters.declare("traffic.request_size", request_size, Range::size(1, 4 * kib).powers_of_two(),
                     "Length and alignment of a request.");
  parameters.declare("traffic.write_every", write_every, Range::count(0, 1'000'000, "requests"),
                     "One request in this many is a write; 0 for none. Auto is 3 for mix, else 0.");
  parameters.declare("traffic.skew", skew, Range::count(50, 99, "percent"),
                     "Share of random requests that go to the lower half of the footprint, and "
                     "likewise within each half, down to one request. 50 is uniform.");
  parameters.declare("traffic.clock", clock, Range::frequency(megahertz, 100 * gigahertz),
                     "At most one request is issued in a cycle of this clock, and a trace's "
                     "timestamps count its cycles. Auto is the memory's clock.");
  parameters.declare(
      "trace.timestamps", timestamps, {"follow", "ignore"},
      "Whether a trace's requests wait for their cycles, or go out as soon as there is room.");
}

void TrafficSettings::resolve(const Pattern& pattern, std::uint64_t memory_bytes) {
  footprint = footprint.value_or(memory_bytes);
  write_every = write_every.value_or(pattern.write_every);
  if (*footprint > memory_bytes) {
    throw InputError("traffic.footprint: {} does not fit in the {} of protected memory",
                     format_size(*footprint), format_size(memory_bytes));
  }
  if (request_size > *footprint) {
    throw InputError("traffic.request_size: {} is larger than the footprint of {}",
                     format_size(request_size), format_size(*footprint));
  }
}

}  // namespace memgrove::traffic
