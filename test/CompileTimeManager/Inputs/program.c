// Functions of every temperature, with enough code for a budget to share out.
#include <stdio.h>
volatile unsigned sink;
#define STEP if (x % 7 == 3) sink = x * 5; else x += sink >> 2;
#define TEN STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP
#define APART __attribute__((noinline))
#define DEFINE(name) APART unsigned name(unsigned x) { TEN TEN return x; }
DEFINE(hot) DEFINE(warm) DEFINE(tepid) DEFINE(once)
DEFINE(never1) DEFINE(never2) DEFINE(never3) DEFINE(never4) DEFINE(never5) DEFINE(never6)
int main(int argc, char **argv) {
  unsigned x = once(argc);
  for (int i = 0; i < 100000; i++) {
    x = hot(x + i);
    if (i % 100 == 0) x = warm(x);
    if (i % 5000 == 0) x = tepid(x);
  }
  if (argc > 1) x = never1(never2(never3(never4(never5(never6(x))))));
  printf("%u\n", x);
}
