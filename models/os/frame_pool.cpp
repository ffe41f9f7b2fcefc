#include "os/frame_pool.hpp"

#include "base/quantity.hpp"
#include "os/guest_fault.hpp"

namespace memgrove::os {

FramePool::FramePool(std::uint64_t memory_bytes, Placement placement, std::uint64_t seed,
                     std::uint64_t most_bytes)
    : memory_bytes_(memory_bytes),
      most_bytes_(most_bytes),
      frames_(memory_bytes / page_bytes),
      placement_(placement),
      random_(seed, Stream::page_placement) {}

FramePool::Frame FramePool::take() {
  if (!recycled_.empty()) {
    const Address address = recycled_.back();
    recycled_.pop_back();
    return {address, true};
  }
  if (used_ == frames_) {
    throw GuestFault(
        "out of simulated memory: the program needs at least {}, and protected memory is {}",
        format_size((used_ + 1) * page_bytes), format_size(memory_bytes_));
  }
  if (used_ * page_bytes >= most_bytes_) {
    throw GuestFault("the program touches more than os.memory, which is {}",
                     format_size(most_bytes_));
  }
  const std::uint64_t frame = placement_ == Placement::random ? draw() : used_;
  ++used_;
  return {frame * page_bytes, false};
}

// One step of a Fisher-Yates shuffle, so the last free frame is found as quickly as the first.
std::uint64_t FramePool::draw() {
  const auto frame_at = [this](std::uint64_t position) {
    const auto found = displaced_.find(position);
    return found == displaced_.end() ? position : found->second;
  };
  const std::uint64_t position = used_ + random_.below(frames_ - used_);
  const std::uint64_t frame = frame_at(position);
  displaced_.insert_or_assign(position, frame_at(used_));
  displaced_.erase(used_);
  return frame;
}

}  // namespace memgrove::os
