#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

namespace memgrove {

// Gives coroutines their frames. A simulation makes the same few sizes millions of times, most of
// them too large for malloc's fast path, so each thread keeps the frames that it has freed.
class FrameAllocator {
 public:
  static void* operator new(std::size_t bytes) {
    Unused** list = list_for(bytes);
    if (list == nullptr || *list == nullptr) {
      return ::operator new((bytes / step + 1) * step);
    }
    return std::exchange(*list, (*list)->next);
  }

  static void operator delete(void* frame, std::size_t bytes) {
    if (Unused** list = list_for(bytes)) {
      *list = ::new (frame) Unused{*list};
    } else {
      ::operator delete(frame);
    }
  }

 private:
  struct Unused {
    Unused* next;
  };

  static constexpr std::size_t step = 64;
#ifdef __SANITIZE_ADDRESS__
  static constexpr std::size_t sizes = 0;  // So that it sees the use of a frame that has gone.
#else
  static constexpr std::size_t sizes = 256;
#endif

  static Unused** list_for(std::size_t bytes) {
    thread_local std::array<Unused*, sizes> lists{};
    return bytes / step < lists.size() ? &lists[bytes / step] : nullptr;
  }
};

}  // namespace memgrove
