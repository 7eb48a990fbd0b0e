// Recursion without a loop in sight: tail calls, an accumulator, and backtracking.
#include <stdio.h>
#include <stdlib.h>

static unsigned gcd(unsigned a, unsigned b) { return b ? gcd(b, a % b) : a; }

static unsigned paths(int steps) {
  return steps < 3 ? 1 : paths(steps - 3) + paths(steps - 1);
}

static int queens(unsigned all, unsigned files, unsigned left, unsigned right);

static int place(unsigned open, unsigned all, unsigned files, unsigned left,
                 unsigned right) {
  if (!open)
    return 0;
  unsigned bit = open & -open;
  return queens(all, files | bit, (left | bit) << 1, (right | bit) >> 1) +
         place(open ^ bit, all, files, left, right);
}

static int queens(unsigned all, unsigned files, unsigned left, unsigned right) {
  return files == all ? 1 : place(all & ~(files | left | right), all, files, left, right);
}

static unsigned repeat(int times) {
  if (!times)
    return 0;
  return gcd(paths(24 + times % 2), times) + queens(255 >> times % 2, 0, 0, 0) +
         repeat(times - 1);
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  printf("%u\n", repeat(rounds * 80));
}
