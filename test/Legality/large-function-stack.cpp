// A function need not be small for stock to shrink its use of the stack.
// RUN: %like-stock %t %rbc-clangxx -- %s
#include "Inputs/never.inc"
#include "Inputs/padding.inc"
#define LONG_PART if (input == 9) { TIMES4(TIMES4(TIMES4(TIMES4(sink = input + 1;)))) }

struct Machine { int pc; char memory[64 << 20]; } machine;
[[gnu::noinline]] void reset() { machine = Machine(); LONG_PART }

static long sum(long n) {
  if (!n) return 0;
  LONG_PART
  return n + sum(n - 1);
}

long (*volatile dispatch)(long);
static long handler(long n) {
  LONG_PART LONG_PART
  if (!n) return 0;
  long result = dispatch(n - 1);
  if (NEVER(n)) sink = result;
  return result;
}

int main(int argc, char **) {
  if (argc == 1) return 0;
  reset();
  dispatch = handler;
  return sum(input * 1000000) < 0 || dispatch(5000000);
}
