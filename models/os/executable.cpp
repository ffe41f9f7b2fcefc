#include "os/executable.hpp"

#include <fcntl.h>
#include <libelf.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <string_view>

#include "base/errors.hpp"
#include "os/descriptor.hpp"

namespace memgrove::os {
namespace {

class ElfReader {
 public:
  explicit ElfReader(std::filesystem::path path) : path_(std::move(path)) {}

  Executable read() {
    open_file();
    const Elf64_Ehdr& header = checked_header();
    const Elf64_Phdr* table = elf64_getphdr(elf_.get());
    refuse_if(table == nullptr || header.e_phnum == PN_XNUM, "is damaged: it has no segments");

    Executable executable{.entry = header.e_entry, .program_header_count = header.e_phnum};
    for (const Elf64_Phdr& entry : std::span(table, header.e_phnum)) {
      refuse_if(entry.p_type == PT_INTERP, "is dynamically linked");
      if (entry.p_type == PT_GNU_STACK) {
        executable.executable_stack = (entry.p_flags & PF_X) != 0;
      } else if (entry.p_type == PT_LOAD && entry.p_memsz != 0 && header.e_type == ET_EXEC) {
        add_segment(executable, entry);
        if (header.e_phoff - entry.p_offset < entry.p_filesz) {
          executable.program_headers = entry.p_vaddr + header.e_phoff - entry.p_offset;
        }
      }
    }
    refuse_if(header.e_type == ET_DYN, "is a shared library or is position-independent");
    refuse_if(std::ranges::none_of(executable.segments,
                                   [&](const Executable::Segment& segment) {
                                     return header.e_entry - segment.address < segment.size;
                                   }),
              "is damaged: its entry point is in no segment");
    return executable;
  }

 private:
  void refuse_if(bool condition, std::string_view reason) const {
    if (condition) {
      throw InputError(
          "program {} {}. Build a static RV64GC Linux executable: "
          "riscv64-linux-gnu-gcc -static -O2 program.c -o program",
          path_.string(), reason);
    }
  }

  void require_in_file(std::uint64_t offset, std::uint64_t length) const {
    refuse_if(offset > file_.size() || length > file_.size() - offset, "is truncated");
  }

  void open_file() {
    std::error_code error;
    const auto type = std::filesystem::status(path_, error).type();
    refuse_if(type == std::filesystem::file_type::not_found, "does not exist");
    refuse_if(static_cast<bool>(error), "cannot be read: " + error.message());
    refuse_if(type == std::filesystem::file_type::directory, "is a directory");
    refuse_if(type != std::filesystem::file_type::regular, "is not a regular file");

    descriptor_ = Descriptor(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
    refuse_if(descriptor_.get() < 0, std::string("cannot be read: ") + std::strerror(errno));
    std::string magic(SELFMAG, '\0');
    refuse_if(pread(descriptor_.get(), magic.data(), SELFMAG, 0) != SELFMAG || magic != ELFMAG,
              "is not an ELF file");

    elf_version(EV_CURRENT);
    elf_.reset(elf_begin(descriptor_.get(), ELF_C_READ_MMAP, nullptr));
    refuse_if(elf_kind(elf_.get()) != ELF_K_ELF, "is truncated or damaged");
    std::size_t size = 0;
    const char* bytes = elf_rawfile(elf_.get(), &size);
    file_ = {bytes, size};
  }

  const Elf64_Ehdr& checked_header() const {
    const Elf64_Ehdr* header = elf64_getehdr(elf_.get());
    refuse_if(header == nullptr, "is a 32-bit executable");
    refuse_if(header->e_machine != EM_RISCV || header->e_ident[EI_DATA] != ELFDATA2LSB,
              "is for another machine than little-endian RISC-V");
    refuse_if(header->e_type != ET_EXEC && header->e_type != ET_DYN,
              "is an object file or a core dump, not an executable");
    refuse_if(header->e_phoff % alignof(Elf64_Phdr) != 0,
              "is damaged: its segment table is misaligned");
    require_in_file(header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr));
    require_in_file(header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr));
    return *header;
  }

  void add_segment(Executable& executable, const Elf64_Phdr& entry) {
    require_in_file(entry.p_offset, entry.p_filesz);
    copied_ += entry.p_filesz;
    refuse_if(entry.p_filesz > entry.p_memsz || entry.p_vaddr < next_address_ ||
                  entry.p_vaddr >= user_space_end ||
                  entry.p_memsz > user_space_end - entry.p_vaddr || copied_ > file_.size(),
              "is damaged: its segments overlap or lie outside user space");
    next_address_ = entry.p_vaddr + entry.p_memsz;

    Rights rights = (entry.p_flags & PF_R) != 0 ? right_to(Access::read) : 0;
    rights |= (entry.p_flags & PF_W) != 0 ? read_and_write : 0;
    rights |= (entry.p_flags & PF_X) != 0 ? right_to(Access::execute) : 0;
    executable.segments.push_back({entry.p_vaddr, entry.p_memsz, rights,
                                   std::string(file_.substr(entry.p_offset, entry.p_filesz))});
  }

  std::filesystem::path path_;
  Descriptor descriptor_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
  std::string_view file_;
  Address next_address_ = lowest_address;
  std::uint64_t copied_ = 0;
};

}  // namespace

Executable read_executable(const std::filesystem::path& path) {
  return ElfReader(path).read();
}

}  // namespace memgrove::os
