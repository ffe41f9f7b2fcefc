#include "os/address_space.hpp"

#include <algorithm>
#include <array>

#include "os/guest_fault.hpp"
#include "os/linux_abi.hpp"

namespace memgrove::os {
namespace {

// Linux's default. Each takes host memory, touched or not.
constexpr std::size_t most_regions = 65530;

bool allows(const Mapping& mapping, Access access) {
  return (mapping.rights & right_to(access)) != 0;
}

}  // namespace

std::optional<Address> AddressSpace::translate(Address address, Access access, Machine& machine) {
  const auto found = regions_.upper_bound(address);
  if (found == regions_.end() || address < found->second.start ||
      !allows(found->second.mapping, access)) {
    return std::nullopt;
  }
  const Address page = page_start(address);
  const auto placed = frame_of_page_.find(page);
  const Address frame =
      placed != frame_of_page_.end() ? placed->second : place(page, found->second.mapping, machine);
  return frame + address % page_bytes;
}

Address AddressSpace::place(Address page, const Mapping& mapping, Machine& machine) {
  const FramePool::Frame frame = frames_.take();
  frame_of_page_.emplace(page, frame.address);
  if (frame.recycled || mapping.file) {
    std::array<std::uint8_t, page_bytes> contents{};
    if (mapping.file) {
      mapping.file->read(page - mapping.file_origin, contents);
    }
    machine.write(frame.address, contents);
    if (allows(mapping, Access::execute)) {
      machine.synchronise_instructions();
    }
  }
  return frame.address;
}

void AddressSpace::map(Extent extent, const Mapping& mapping, Machine& machine) {
  unmap(extent, machine);
  regions_.emplace(extent.end, Region{extent.start, mapping});
  join_neighbours(extent);
}

void AddressSpace::unmap(Extent extent, Machine& machine) {
  discard(extent, machine);
  const auto inside = isolate(extent);
  regions_.erase(inside.begin(), inside.end());
}

void AddressSpace::protect(Extent extent, Rights rights, Machine& machine) {
  const Mapping wanted{rights};
  const auto inside = isolate(extent);
  const bool permitted =
      !allows(wanted, Access::write) || std::ranges::all_of(inside, [](const auto& entry) {
        return !entry.second.mapping.file || entry.second.mapping.file->may_write;
      });
  if (permitted) {
    invalidate(extent, machine);
    for (auto& [end, region] : inside) {
      region.mapping.rights = rights;
    }
    if (allows(wanted, Access::execute)) {
      machine.synchronise_instructions();
    }
  }
  join_neighbours(extent);
  require(permitted, EACCES);
}

void AddressSpace::discard(Extent extent, Machine& machine) {
  if (is_free(extent)) {
    return;
  }
  invalidate(extent, machine);
  for (const Address page : touched_pages(extent)) {
    frames_.give_back(frame_of_page_.extract(page).mapped());
  }
}

void AddressSpace::move(Extent from, Extent to, Machine& machine) {
  const Address distance = to.start - from.start;
  Mapping mapping = mapping_of(from).value();
  if (mapping.file) {
    mapping.file_origin += distance;
  }
  map(to, mapping, machine);
  for (const Address page : touched_pages(from)) {
    frame_of_page_.emplace(page + distance, frame_of_page_.extract(page).mapped());
  }
  unmap(from, machine);
}

std::uint64_t AddressSpace::accessible(Address address, std::uint64_t length, Rights rights) const {
  Address reached = address;
  for (auto at = regions_.upper_bound(address); at != regions_.end(); ++at) {
    const auto& [end, region] = *at;
    if (reached - address >= length || region.start > reached ||
        (region.mapping.rights & rights) != rights) {
      break;
    }
    reached = end;
  }
  return std::min(length, reached - address);
}

std::optional<Mapping> AddressSpace::mapping_of(Extent extent) const {
  const auto found = regions_.upper_bound(extent.start);
  if (found == regions_.end() || found->second.start > extent.start || found->first < extent.end) {
    return std::nullopt;
  }
  return found->second.mapping;
}

bool AddressSpace::is_free(Extent extent) const {
  const auto found = regions_.upper_bound(extent.start);
  return extent.size() == 0 || found == regions_.end() || found->second.start >= extent.end;
}

std::optional<Address> AddressSpace::find_free(std::uint64_t size, Extent bounds) const {
  Address top = bounds.end;
  for (const auto& [end, region] : std::views::reverse(regions_)) {
    if (end + size <= top) {
      break;
    }
    top = std::min(top, region.start);
  }
  return top >= bounds.start + size ? std::optional(top - size) : std::nullopt;
}

// In order of address, because the order of a hash table is not the same on every host.
std::vector<Address> AddressSpace::touched_pages(Extent extent) const {
  std::vector<Address> pages;
  if (extent.size() / page_bytes <= frame_of_page_.size()) {
    for (Address page = extent.start; page < extent.end; page += page_bytes) {
      if (frame_of_page_.contains(page)) {
        pages.push_back(page);
      }
    }
    return pages;
  }
  for (const auto& [page, frame] : frame_of_page_) {
    if (page >= extent.start && page < extent.end) {
      pages.push_back(page);
    }
  }
  std::ranges::sort(pages);
  return pages;
}

void AddressSpace::invalidate(Extent extent, Machine& machine) const {
  machine.forget_translations();
  for (auto at = regions_.upper_bound(extent.start);
       at != regions_.end() && at->second.start < extent.end; ++at) {
    if (allows(at->second.mapping, Access::execute)) {
      machine.synchronise_instructions();
      return;
    }
  }
}

std::ranges::subrange<AddressSpace::Regions::iterator> AddressSpace::isolate(Extent extent) {
  if (regions_.size() > most_regions) {
    throw GuestFault("the program has more than {} separate mappings", most_regions);
  }
  for (const Address cut : {extent.start, extent.end}) {
    const auto found = regions_.upper_bound(cut);
    if (found != regions_.end() && found->second.start < cut) {
      regions_.emplace(cut, found->second);
      found->second.start = cut;
    }
  }
  return {regions_.upper_bound(extent.start), regions_.upper_bound(extent.end)};
}

void AddressSpace::join_neighbours(Extent extent) {
  auto lower = regions_.lower_bound(extent.start);
  while (lower != regions_.end() && lower->first <= extent.end) {
    const auto upper = std::next(lower);
    if (upper != regions_.end() && upper->second.start == lower->first &&
        upper->second.mapping == lower->second.mapping) {
      upper->second.start = lower->second.start;
      regions_.erase(lower);
    }
    lower = upper;
  }
}

}  // namespace memgrove::os
