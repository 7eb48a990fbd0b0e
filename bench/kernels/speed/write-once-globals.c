// Settings that are declared as variables but never change. Division by them is
// cheap only after they are found to be constants.
#include <stdio.h>
#include <stdlib.h>

static unsigned buckets = 1024, radix = 10;
static int tracing = 0;
static unsigned weights[4] = {1, 2, 4, 8};
static unsigned histogram[1024];

static unsigned digit_sum(unsigned n) {
  unsigned sum = 0;
  for (; n; n /= radix) {
    if (tracing)
      printf("digit %u\n", n % radix);
    sum += n % radix * weights[2];
  }
  return sum;
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  for (unsigned i = 0; i < rounds * 170000u; i++)
    histogram[(digit_sum(i | 1u << 24) * 31 + i) % buckets]++;
  unsigned sum = 0;
  for (unsigned i = 0; i < buckets; i++)
    sum = sum * 33 + histogram[i];
  printf("%u\n", sum);
}
