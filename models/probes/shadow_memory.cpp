#include "probes/shadow_memory.hpp"

#include <ranges>

namespace memgrove::probes {

const ShadowMemory::History& ShadowMemory::history_of(Address address) const {
  static const History blank(1);
  const auto found = lines_.find(line_of(address));
  return found == lines_.end() ? blank : found->second;
}

std::uint64_t ShadowMemory::write(const Transfer& transfer) {
  ++writes_;
  transfer.for_each_block(line_bytes, [this](const Transfer& part) {
    History& history = lines_.try_emplace(line_of(part.address), 1).first->second;
    history.push_back({writes_, history.back().bytes});
    part.write_into(history.back().bytes);
  });
  return writes_;
}

void ShadowMemory::acknowledge(const Transfer& transfer, std::uint64_t number) {
  transfer.for_each_block(line_bytes, [&](const Transfer& part) {
    std::erase_if(lines_.at(line_of(part.address)),
                  [number](const Version& version) { return version.number < number; });
  });
}

void ShadowMemory::read(const Transfer& transfer) const {
  transfer.for_each_block(line_bytes, [this](const Transfer& part) {
    part.read_from(history_of(part.address).back().bytes);
  });
}

ShadowMemory::Damage ShadowMemory::settle(const Transfer& found) {
  Damage damage;
  found.for_each_block(line_bytes, [&](const Transfer& line) {
    const History& history = history_of(line.address);
    const bool allowed = std::ranges::any_of(history, [&](const Version& version) {
      return std::ranges::equal(version.bytes, line.data);
    });
    damage += allowed ? Damage{} : damage_to(history);
    if (!allowed || history.size() > 1) {
      Version settled{history.front().number};
      line.write_into(settled.bytes);
      lines_[line.address] = {settled};
    }
  });
  return damage;
}

ShadowMemory::Damage ShadowMemory::write_off(Address address, std::uint64_t length) const {
  Damage damage;
  for (Address line = address; line < address + length; line += line_bytes) {
    damage += damage_to(history_of(line));
  }
  return damage;
}

std::vector<Address> ShadowMemory::written_lines() const {
  return {std::from_range, std::views::keys(lines_)};
}

}  // namespace memgrove::probes
