// A versioned loop gives the same result wherever its arrays lie: apart, next to
// each other, or overlapping by any amount, and in either direction.
// RUN: %everywhere %s %t
// RUN: rbc-sim -rbc-level=6 -verify -pass-remarks=rbc-version %s 2>&1 | FileCheck %s
// CHECK-COUNT-5: versioned a loop
#include <stdio.h>

#define LOOP __attribute__((noinline)) void
LOOP up(long *to, long *from, int n) {
  for (int i = 0; i < n; i++)
    to[i] += 3 * from[i] + from[i + 2];
}
LOOP down(long *to, long *from, int n) {
  while (n--)
    to[n] = from[n] * 5 + 1;
}
LOOP strided(long *to, long *from, long stride, int n) {
  for (int i = 0; i < n; i++)
    to[i] = from[i * stride] * 7 + 1;
}
LOOP total(long *sum, long *from, int n) {
  for (int i = 0; i < n; i++)
    *sum += from[i] * 3;
}
LOOP bytes(char *to, long *from, int n, long stop) {
  for (int i = 0; i < n && from[i] != stop; i++)
    to[i] = from[i] >> 5;
}

int main(int argc, char **argv) {
  static long cells[400];
  unsigned long hash = 0;
  for (int shift = -70; shift <= 70; shift++)
    for (int kind = 0; kind < 9; kind++) {
      for (int i = 0; i < 400; i++)
        cells[i] = (i * 7 + shift) % 23;
      long *from = cells + 200, *to = from + shift;
      int n = 19 + argc;
      if (kind == 0) up(to, from, n);
      else if (kind == 1) down(to, from, n);
      else if (kind == 2) total(to, from, n);
      else if (kind == 3) bytes((char *)to + 7, from, n, 99);
      else strided(to, from, (kind - 6) * 3 / 2, n);
      for (int i = 0; i < 400; i++)
        hash = hash * 31 + cells[i];
    }
  printf("%lx\n", hash);
}
