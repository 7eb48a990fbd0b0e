// Calls in a loop's condition and body that can be hoisted or merged, because the
// callees turn out to only read memory, or not to touch it at all.
#include <stdio.h>
#include <stdlib.h>

struct table {
  int size;
  unsigned cells[64];
};

__attribute__((noinline)) static int used(const struct table *t) {
  int count = 0;
  for (int i = 0; i < t->size; i++)
    count += t->cells[i] != 0;
  return count;
}

__attribute__((noinline)) static unsigned scramble(unsigned key) {
  for (int i = 0; i < 12; i++)
    key = (key ^ key >> 13) * 0x5bd1e995u;
  return key;
}

static unsigned fold(const struct table *t, unsigned key) {
  unsigned sum = 0;
  for (int i = 0; i < used(t); i++)
    sum += (t->cells[i] ^ scramble(key)) + (scramble(key) >> 7);
  return sum;
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  struct table t = {.size = 60 + (argc > 5)};
  for (int i = 0; i < t.size; i++)
    t.cells[i] = i * i + 1;
  unsigned sum = 0;
  for (int r = 0; r < rounds * 46000; r++) {
    t.cells[r & 31] = r + 1;
    sum += fold(&t, r);
  }
  printf("%u\n", sum);
}
