// A random walk whose whole state is in file-scope statics. They stay in registers
// only if the optimiser knows that stores through `trail` cannot reach them.
#include <stdio.h>
#include <stdlib.h>

static unsigned seed = 1, position, furthest, returns;

static unsigned next(void) { return seed = seed * 1664525u + 1013904223u; }

__attribute__((noinline)) void walk(unsigned *trail, int steps) {
  for (int i = 0; i < steps; i++) {
    position += (next() >> 30) - 1;
    furthest |= position;
    returns += (position & 63) == 0;
    trail[i & 1023] = position;
  }
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  unsigned *trail = calloc(1024, sizeof *trail);
  for (int r = 0; r < rounds; r++)
    walk(trail, 870000);
  printf("%u\n", furthest + returns + trail[7]);
  free(trail);
}
