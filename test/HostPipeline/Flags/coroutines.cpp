// RUN: %like-stock %t %rbc-clangxx -- -std=c++20 %s
#include <coroutine>
extern "C" int printf(const char *, ...);
struct Numbers {
  struct promise_type {
    int Value;
    Numbers get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int V) { Value = V; return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> Handle;
};
Numbers squares(int N) { for (int I = 0; I < N; I++) co_yield I * I; }
Numbers rarely() { co_yield 7; }
long sum(Numbers N) {
  long Total = 0;
  while (N.Handle.resume(), !N.Handle.done()) Total += N.Handle.promise().Value;
  N.Handle.destroy();
  return Total;
}
int main(int argc, char **) { printf("%ld\n", sum(squares(1000)) + (argc > 1 ? sum(rarely()) : 0)); }
