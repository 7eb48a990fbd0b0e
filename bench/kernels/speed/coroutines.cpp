// C++20 generators, whose frames leave the heap when they are inlined into the loop.
#include <coroutine>
#include <cstdio>
#include <cstdlib>

struct Generator {
  struct promise_type {
    unsigned value;
    Generator get_return_object() { return Generator(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(unsigned v) noexcept {
      value = v;
      return {};
    }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
  using Handle = std::coroutine_handle<promise_type>;
  Handle handle;

  explicit Generator(Handle handle) : handle(handle) {}
  Generator(const Generator &) = delete;
  ~Generator() { handle.destroy(); }
  bool advance() { return handle.resume(), !handle.done(); }
  unsigned value() const { return handle.promise().value; }
};

static Generator set_bits(unsigned word) {
  for (; word; word &= word - 1)
    co_yield __builtin_ctz(word);
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  unsigned sum = 0;
  for (unsigned i = 0; i < rounds * 52000u; i++)
    for (Generator bits = set_bits(i * 0x10101); bits.advance();)
      sum = sum * 3 + bits.value();
  std::printf("%u\n", sum);
}
