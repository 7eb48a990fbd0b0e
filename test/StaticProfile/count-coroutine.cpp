// Control leaves a coroutine at a suspension, and may never come back.
// RUN: %check-profile --cflags=-std=c++20 %s

#include <coroutine>

struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

static int total;

Task count() {
  for (int i = 0; i < 10; ++i) {
    if (i % 3)
      co_await std::suspend_always();
    ++total;
  }
}

int main() {
  Task finished = count(), abandoned = count();
  while (!finished.handle.done())
    finished.handle.resume();
  abandoned.handle.resume();
  finished.handle.destroy();
  abandoned.handle.destroy();
  return total != 11;
}
