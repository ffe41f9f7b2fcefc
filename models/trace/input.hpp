#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

#include "base/interruption.hpp"
#include "trace/decompressor.hpp"

namespace memgrove::trace {

// A window that slides over the bytes of a file or a pipe, decompressed. It never seeks.
class Input {
 public:
  static constexpr std::size_t window_bytes = 256 * kib;

  // "-" is standard input.
  Input(const std::filesystem::path& path, InterruptCheck is_interrupted);

  const std::string& name() const { return name_; }
  std::string_view window() const { return {buffer_.data() + begin_, end_ - begin_}; }
  void drop(std::size_t bytes) { begin_ += bytes; }

  // Fills the window. It falls short only at the end of the input, where that is damaged, or where
  // the wait for it was interrupted. Moves the bytes that are in it.
  void fill();
  bool at_end() const { return at_end_; }
  // Why the input ended early, or empty. It is kept for the reader to report when it gets there,
  // since only the reader knows the line.
  const std::string& damage() const { return damage_; }
  // To be called before the damage is reported. Throws Interrupted if that is the reason.
  void pass_on_interruption() const;

  // Adds a byte after the end of the input.
  void append(char byte) { buffer_[end_++] = byte; }

 private:
  struct Closer {
    void operator()(std::FILE* file) const;
  };

  std::size_t read_file(Bytes into);
  std::size_t read_decompressed(Bytes into);

  std::string name_;
  InterruptCheck is_interrupted_;
  std::unique_ptr<std::FILE, Closer> file_;
  std::vector<char> buffer_ = std::vector<char>(window_bytes + 1);
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool at_end_ = false;
  std::string damage_;
  bool was_interrupted_ = false;
  std::unique_ptr<Decompressor> decompressor_;
  std::vector<std::uint8_t> compressed_;
  ConstBytes unread_;
};

}  // namespace memgrove::trace
