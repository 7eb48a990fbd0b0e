// A hot loop with a large branch that training never takes.

#include <stdio.h>

static unsigned mix(unsigned x) { return (x ^ x >> 7) * 2654435761u; }

unsigned checksum(unsigned rounds, int verbose) {
  unsigned sum = 0;
  for (unsigned i = 0; i < rounds; ++i) {
    sum = mix(sum + i);
    if (verbose) {
#define SHOW(n) printf("%u: %u %u\n", i * n, sum % (n + 2), (sum >> n) + i / n);
      SHOW(1) SHOW(2) SHOW(3) SHOW(4) SHOW(5) SHOW(6) SHOW(7) SHOW(8) SHOW(9)
      SHOW(10) SHOW(11) SHOW(12) SHOW(13) SHOW(14) SHOW(15) SHOW(16) SHOW(17)
    }
  }
  return sum;
}

#ifndef STEP
#define STEP 1
#endif

unsigned triangle(unsigned n) {
  unsigned sum = 0;
  for (unsigned i = 0; i < n; i += STEP)
    sum += i ^ sum;
  return sum;
}
