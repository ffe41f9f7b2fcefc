#include "cpu/private_memory.hpp"

#include <utility>

#include "cpu/access_error.hpp"
#include "os/paging.hpp"

namespace memgrove::cpu {

void PrivateMemory::miss(const Transfer& part, bool is_write) {
  const std::uint64_t number = part.address / line_bytes;
  const CacheDirectory::Slot slot = recent_.directory.victim(number);
  save(slot);
  bus::CachedLines::Line& line = recent_.lines[slot];
  saved_.read({number * line_bytes, line.bytes});
  recent_.directory.fill(slot, number);
  recent_.latest = slot;
  if (is_write) {
    recent_.dirty[slot] = 1;
    part.write_into(line.bytes);
  } else {
    part.read_from(line.bytes);
  }
}

void PrivateMemory::save(CacheDirectory::Slot slot) {
  if (std::exchange(recent_.dirty[slot], 0) == 0) {
    return;
  }
  const Address address = recent_.directory.key_at(slot) * line_bytes;
  if (saved_.write({address, recent_.lines[slot].bytes}) && !is_copied_) {
    saved_lines_.push_back(address);
  }
}

// In order of address, which is the same on every host, and in runs of up to a page, so that an
// engine seals each leaf once.
void PrivateMemory::copy_to(Target& target) {
  for (CacheDirectory::Slot slot = 0; slot < recent_.directory.slots(); ++slot) {
    save(slot);
  }
  std::ranges::sort(saved_lines_);

  bus::Payload payload;
  std::vector<std::uint8_t> run;
  for (auto next = saved_lines_.begin(); next != saved_lines_.end();) {
    const Address start = *next;
    run.clear();
    do {
      run.resize(run.size() + line_bytes);
      saved_.read({*next++, Bytes(run).last(line_bytes)});
    } while (next != saved_lines_.end() && *next == start + run.size() &&
             *next % os::page_bytes != 0);
    bus::prepare(payload, tlm::TLM_WRITE_COMMAND, start, run);
    if (target.transport_dbg(payload) != run.size()) {
      throw AccessError(bus::Ending::Reason::bus_error,
                        fmt::format("a debug write to physical address {:#x} was refused", start));
    }
  }
  saved_lines_ = std::vector<Address>();
  is_copied_ = true;
}

}  // namespace memgrove::cpu
