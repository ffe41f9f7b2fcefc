#include "trace/input.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "base/errors.hpp"

namespace memgrove::trace {

void Input::Closer::operator()(std::FILE* file) const {
  if (file != stdin) {
    std::fclose(file);
  }
}

Input::Input(const std::filesystem::path& path, InterruptCheck is_interrupted)
    : name_(path == "-" ? "standard input" : path.string()),
      is_interrupted_(std::move(is_interrupted)),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rbe")) {
  if (!file_) {
    throw InputError("{}: cannot open the trace: {}", name_, std::strerror(errno));
  }
  fill();
  decompressor_ = Decompressor::for_signature(window());
  if (decompressor_) {
    compressed_.assign(buffer_.begin(), buffer_.end());
    unread_ = ConstBytes(compressed_).first(end_);
    end_ = 0;
    at_end_ = false;
    fill();
  }
}

void Input::fill() {
  end_ -= begin_;
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_);
  begin_ = 0;
  try {
    while (!at_end_ && end_ < window_bytes) {
      const Bytes room(reinterpret_cast<std::uint8_t*>(&buffer_[end_]), window_bytes - end_);
      const std::size_t count = decompressor_ ? read_decompressed(room) : read_file(room);
      end_ += count;
      at_end_ = count == 0;
    }
  } catch (const InputError& error) {
    damage_ = error.what();
    at_end_ = true;
  } catch (const Interrupted& interruption) {
    damage_ = interruption.what();
    at_end_ = was_interrupted_ = true;
  }
}

void Input::pass_on_interruption() const {
  if (was_interrupted_) {
    throw Interrupted();
  }
}

// Not by fread, which would wait until it had filled the buffer.
std::size_t Input::read_file(Bytes into) {
  const int descriptor = fileno(file_.get());
  for (;;) {
    wait_until_ready({descriptor, POLLIN, 0}, is_interrupted_);
    if (const ssize_t count = read(descriptor, into.data(), into.size()); count >= 0) {
      return static_cast<std::size_t>(count);
    }
    if (errno != EINTR && errno != EAGAIN) {
      throw InputError("cannot read the trace: {}", std::strerror(errno));
    }
  }
}

std::size_t Input::read_decompressed(Bytes into) {
  Bytes room = into;
  while (room.size() == into.size()) {
    if (unread_.empty()) {
      unread_ = ConstBytes(compressed_).first(read_file(compressed_));
    }
    const bool is_last = unread_.empty();
    if (is_last && decompressor_->is_whole()) {
      break;
    }
    decompressor_->step(unread_, room);
    if (is_last && room.size() == into.size() && !decompressor_->is_whole()) {
      throw InputError("expected more compressed data; the archive is truncated");
    }
  }
  return into.size() - room.size();
}

}  // namespace memgrove::trace
