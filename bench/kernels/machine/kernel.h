// Each kernel stays a function, so that rbc-sim reports its cycles apart. The
// arguments are a seed for the data, which fits the data cache, and how often to
// run the kernels.
#include <stdio.h>
#include <stdlib.h>

#define KERNEL(name) __attribute__((noinline)) void kernel_##name

static unsigned long state;
static unsigned draw(unsigned limit) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return (state >> 33) % limit;
}
