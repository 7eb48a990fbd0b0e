// ThinLTO splits coroutines at the link, whatever their level.
#include <coroutine>
#include <cstdio>

struct Counter {
  struct promise_type {
    int value;
    Counter get_return_object() { return {Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int v) { value = v; return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  using Handle = std::coroutine_handle<promise_type>;
  Handle handle;
};

Counter upwards(int n) { for (int i = 0; i < n; i++) co_yield i; }
Counter downwards(int n) { while (n--) co_yield n * 3; }

int main(int argc, char **) {
  Counter c = argc > 1 ? downwards(50) : upwards(100000);
  long sum = 0;
  for (c.handle.resume(); !c.handle.done(); c.handle.resume())
    sum += c.handle.promise().value;
  c.handle.destroy();
  std::printf("%ld\n", sum);
}
