#include "cpu/code_cache.hpp"

#include <boost/endian/conversion.hpp>

namespace memgrove::cpu {
namespace {

bool falls_through(const isa::Definition& definition) {
  return definition.kind != isa::Kind::jump && definition.kind != isa::Kind::jump_register &&
         definition.operation != isa::Operation::illegal;
}

}  // namespace

// An instruction that straddles two lines is reached in two moves, so that each step enters one
// line at most: first to an end of block in its first line, and from there to its second.
Step* CodeCache::fetch(Address pc) {
  const bool in_line = current_ != nullptr && current_->address == line_of(pc);
  if (!in_line) {
    enter(pc);
  }
  Step* step = nullptr;
  if (in_line && straddles(pc)) {
    step = fetch_straddler(pc);
  } else {
    Step*& known = current_->steps[pc % line_bytes / 2];
    if (known == nullptr) {
      known = decode_block(pc);
    }
    step = recent_[pc / 2 % recent_.size()] = known;
  }
  if (unlinked_ != nullptr) {
    std::exchange(unlinked_, nullptr)->link = step;
  }
  return step;
}

void CodeCache::clear() {
  leave_line();
  unlinked_ = nullptr;
  known_.clear();
  recent_.fill(nullptr);
  ++clearings_;
}

void CodeCache::enter(Address pc) {
  const Address address = line_of(pc);
  const Address physical = line_of(translations_.translate(pc, os::Access::execute));
  std::array<std::uint8_t, line_bytes> bytes{};
  port_.read(physical, bytes);

  auto found = known_.find(address);
  if (found == known_.end() || found->second->bytes != bytes) {
    // Links may lead into a changed line from anywhere.
    if (found != known_.end() || known_.size() == most_lines) {
      clear();
    }
    CodeLine line{address, physical, bytes, &directory_.entry_at(0)};
    found = known_.emplace(address, std::make_unique<CodeLine>(std::move(line))).first;
  }
  current_ = found->second.get();
  if (const auto slot = port_.lines().locate(physical); slot != CacheDirectory::no_slot) {
    current_->entry = &directory_.entry_at(slot);
  }
}

std::uint32_t CodeCache::halfword_at(Address pc) const {
  return boost::endian::load_little_u16(&current_->bytes[pc % line_bytes]);
}

bool CodeCache::straddles(Address pc) const {
  return pc % line_bytes + isa::length_of(halfword_at(pc)) > line_bytes;
}

Step* CodeCache::fetch_straddler(Address pc) {
  const std::uint32_t start = halfword_at(pc);
  enter(pc + 2);
  if (current_->straddler == nullptr || current_->straddler_start != start) {
    current_->blocks.push_back(
        {step_for(halfword_at(pc + 2) << 16 | start, pc), end_of_block(pc + 4)});
    current_->straddler = current_->blocks.back().data();
    current_->straddler_start = start;
  }
  return current_->straddler;
}

// A block runs on past branches that are not taken, and up to code that is already decoded.
Step* CodeCache::decode_block(Address start) {
  const auto entry_of = [this](Address pc) -> Step*& {
    return current_->steps[pc % line_bytes / 2];
  };
  std::vector<Step> block;
  Address pc = start;
  while (line_of(pc) == current_->address && !straddles(pc) && entry_of(pc) == nullptr &&
         (block.empty() || falls_through(block.back().instruction.definition()))) {
    const std::uint32_t low = halfword_at(pc);
    block.push_back(step_for(isa::length_of(low) == 4 ? halfword_at(pc + 2) << 16 | low : low, pc));
    pc += block.back().instruction.length;
  }
  block.push_back(end_of_block(pc));
  block.shrink_to_fit();

  const std::span kept(current_->blocks.emplace_back(std::move(block)));
  for (Step& step : kept.first(kept.size() - 1)) {
    entry_of(step.pc) = &step;
  }
  return kept.data();
}

Step CodeCache::step_for(std::uint32_t bits, Address pc) const {
  const isa::Instruction instruction = isa::decode(bits);
  return {handlers_.by_opcode[instruction.opcode], pc, current_, instruction};
}

}  // namespace memgrove::cpu
