// When SystemC 2.3.4 leaves a thread, it tells AddressSanitizer that the main stack is empty. An
// exception there then leaves its frames poisoned, and whatever reuses them is reported. This gives
// the true bounds before each throw. Only a sanitized test refers to it, so no other links it.
#include <pthread.h>

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the sanitizer's names
extern "C" {

void __sanitizer_start_switch_fiber(void** saved, const void* bottom, std::size_t size);
void __sanitizer_finish_switch_fiber(void* saved, const void** old_bottom, std::size_t* old_size);
void __real___asan_handle_no_return();

[[gnu::no_sanitize_address]] void __wrap___asan_handle_no_return() {
  thread_local void* bottom = nullptr;
  thread_local std::size_t size = 0;
  if (size == 0) {
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
  }
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (here - reinterpret_cast<std::uintptr_t>(bottom) < size) {
    void* saved = nullptr;
    __sanitizer_start_switch_fiber(&saved, bottom, size);
    __sanitizer_finish_switch_fiber(saved, nullptr, nullptr);
  }
  __real___asan_handle_no_return();
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
