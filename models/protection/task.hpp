#pragma once

#include <coroutine>
#include <exception>
#include <stdexcept>
#include <utility>

#include "base/frame_allocator.hpp"

namespace memgrove::protection {

// A coroutine that starts at once and runs until something it awaits is not ready. Behind a loosely
// timed port everything is ready, so it has finished by the time the call returns.
template <typename Result>
class [[nodiscard]] Task {
 public:
  struct promise_type : FrameAllocator {
    struct ResumeCaller : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().caller;
      }
    };

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_never initial_suspend() noexcept { return {}; }
    ResumeCaller final_suspend() noexcept { return {}; }
    void return_value(Result value) { result = std::move(value); }
    void unhandled_exception() { error = std::current_exception(); }

    Result result{};
    std::exception_ptr error{};
    std::coroutine_handle<> caller = std::noop_coroutine();
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) {
      handle_.destroy();
    }
  }

  bool done() const { return handle_.done(); }

  // What a finished task returned or threw.
  Result result() const {
    if (!done()) {
      throw std::logic_error("the result of an unfinished task was asked for");
    }
    if (handle_.promise().error) {
      std::rethrow_exception(handle_.promise().error);
    }
    return std::move(handle_.promise().result);
  }

  struct Waiter {
    const Task* awaited;

    bool await_ready() const { return awaited->done(); }
    void await_suspend(std::coroutine_handle<> caller) {
      awaited->handle_.promise().caller = caller;
    }
    Result await_resume() const { return awaited->result(); }
  };

  Waiter operator co_await() const { return {this}; }

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace memgrove::protection
