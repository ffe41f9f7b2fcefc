#pragma once

#include <bit>

#include "cpu/x86/float_emitter.hpp"

namespace memgrove::cpu::x86 {

// Translates hits in the first-level caches.
class CacheEmitter {
 public:
  explicit CacheEmitter(Assembler& assembler) : a_(assembler), data_(a_.guest.data.lines()) {}

  // With no window, the data cache's count of uses stays in a register.
  void load_uses() {
    a_.mov(a_.rcx, address_of(&data_.directory.use_counter()));
    a_.mov(a_.data_uses, a_.ptr[a_.rcx]);
  }
  void save_uses() {
    a_.mov(a_.rcx, address_of(&data_.directory.use_counter()));
    a_.mov(a_.ptr[a_.rcx], a_.data_uses);
  }

  // CodeCache::try_refetch, for a line that is not the current one.
  void enter_line(const CodeLine& line) {
    CacheDirectory& directory = a_.guest.code.directory();
    a_.mov(a_.rax, address_of(&line));
    a_.mov(a_.rdx, a_.ptr[a_.rax + (address_of(&line.entry) - address_of(&line))]);
    a_.mov(a_.rcx, line.physical / line_bytes);
    a_.cmp(a_.rcx, a_.ptr[a_.rdx + offsetof(Entry, key)]);
    a_.leave(if_unequal);
    a_.mov(a_.ptr[a_.place_of(a_.guest.code.current())], a_.rax);
    // While skipping, code and data come from one memory.
    if (&directory == &data_.directory) {
      touch(a_.data_uses);
    } else {
      a_.mov(a_.rax, address_of(&directory.use_counter()));
      a_.mov(a_.rcx, a_.ptr[a_.rax]);
      touch(a_.rcx);
      a_.mov(a_.ptr[a_.rax], a_.rcx);
    }
  }

  // Follows a load's or store's shortcut. Its bytes are then at rax, and its line's key is in rcx.
  void find(const isa::Instruction& instruction) {
    using Shortcut = DataShortcuts::Shortcut;
    const isa::Definition& definition = instruction.definition();
    const DataShortcuts::Table& table = a_.guest.data.table(access_of(definition));
    const Xbyak::RegExp shortcut = a_.place_of(table) + a_.rcx;
    a_.add_offset(a_.rax, instruction.rs1, instruction.immediate);
    a_.rorx(a_.ecx, a_.eax, std::countr_zero(line_bytes / sizeof(Shortcut)));
    a_.and_(a_.ecx, sizeof(table) - sizeof(Shortcut));
    a_.sub(a_.rax, a_.ptr[shortcut + offsetof(Shortcut, line)]);
    a_.cmp(a_.rax, line_bytes - definition.width);
    a_.leave(if_above);
    a_.add(a_.rax, a_.ptr[shortcut + offsetof(Shortcut, bytes)]);
    a_.mov(a_.rdx, a_.ptr[shortcut + offsetof(Shortcut, entry)]);
    a_.mov(a_.rcx, a_.ptr[shortcut + offsetof(Shortcut, key)]);
    a_.cmp(a_.rcx, a_.ptr[a_.rdx + offsetof(Entry, key)]);
    a_.leave(if_unequal);
    // The lines under a window are those of its copy, whose order is no part of the model.
    if (a_.guest.window == nullptr) {
      touch(a_.data_uses);
    }
    if (definition.kind == isa::Kind::store) {
      mark_dirty();
    }
  }

  // Between a register and the bytes at rax.
  void move(const isa::Instruction& instruction) {
    const isa::Definition& definition = instruction.definition();
    const int bits = 8 * definition.width;
    const Xbyak::Address data = Xbyak::AddressFrame(bits)[a_.rax];
    if (definition.kind == isa::Kind::store) {
      a_.mov(data, a_.read(instruction.rs2, a_.rcx).changeBit(bits));
      return;
    }
    const bool is_float = definition.layout.rd == isa::File::f;
    const bool is_signed = definition.kind == isa::Kind::load && !is_float;
    const Reg64 value = a_.home_of(instruction.rd);
    if (bits < 32) {
      is_signed ? a_.movsx(value, data) : a_.movzx(value, data);
    } else if (bits == 32 && is_signed) {
      a_.movsxd(value, data);
    } else {
      a_.mov(value.changeBit(bits), data);
    }
    is_float ? FloatEmitter::assign_boxed(a_, instruction.rd, definition.width)
             : a_.assign(instruction.rd, value);
  }

 private:
  using Entry = CacheDirectory::Entry;
  static_assert(std::has_single_bit(sizeof(Entry)));
  static_assert(std::has_single_bit(sizeof(DataShortcuts::Shortcut)));

  // These two act on the entry at rdx.
  void touch(const Reg64& uses) {
    a_.inc(uses);
    a_.mov(a_.ptr[a_.rdx + offsetof(Entry, last_use)], uses);
  }
  void mark_dirty() {
    a_.shr(a_.rdx, std::countr_zero(sizeof(Entry)));
    a_.add(a_.rdx, a_.ptr[a_.rip + dirty_offset_]);
    a_.mov(a_.byte[a_.rdx], 1);
  }

  // What to add to an entry's address, over its size, to reach its dirty flag.
  const void* emit_dirty_offset() {
    const void* place = a_.getCurr();
    a_.dq(address_of(data_.dirty.data()) -
          address_of(&data_.directory.entry_at(0)) / sizeof(Entry));
    return place;
  }

  Assembler& a_;
  bus::CachedLines& data_;
  const void* dirty_offset_ = emit_dirty_offset();
};

}  // namespace memgrove::cpu::x86
