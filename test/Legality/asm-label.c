// RUN: %like-stock %t %rbc-clang -- -fno-unroll-loops %s
// A copy of the block would define the label twice.
volatile int sink;
__attribute__((noinline)) void loop(int n) {
  for (int i = 0; i < n; i++) {
    if (__builtin_expect(i % 64 == 63, 0)) sink = i;
    __asm__ volatile("only_once:");
    if (sink == -1) __asm__ volatile("nop");
  }
}
int main(int argc, char **argv) { loop(1000 * argc); }
