// Indirect calls that nearly all go one way.

#include <stdio.h>

unsigned checksum(unsigned rounds, int verbose);

static unsigned add(unsigned x) { return x + 7; }
static unsigned square(unsigned x) { return x * x; }
unsigned (*steps[])(unsigned) = {add, square};

__attribute__((noinline)) unsigned run(unsigned rounds) {
  unsigned x = 1;
  for (unsigned i = 0; i < rounds; ++i)
    x = steps[i % 100 == 0](x);
  return x;
}

int main(int argc, char **argv) {
  printf("%u %u\n", run(100000 * argc), checksum(100000, argc > 1));
}
