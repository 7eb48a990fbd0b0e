// Something for each kind of decision.
#include <stdio.h>

#define KEEP __attribute__((noinline))
#define FOUR(x) x x x x

static int a[1000], b[1000];
static float reals[1000];

KEEP void add(int *restrict to, const int *from, int n) {
  for (int i = 0; i < n; ++i)
    to[i] += from[i];
}

KEEP float sum(const float *values, int n) {
  float total = 0;
  for (int i = 0; i < n; ++i)
    total += values[i];
  return total;
}

KEEP void pragma(int *to, int n) {
#pragma clang loop unroll_count(2) vectorize(disable)
  for (int i = 0; i < n; ++i)
    to[i] ^= i;
}

KEEP unsigned steady(const int *values, int n, unsigned k) {
  unsigned total = 0;
  for (int i = 0; i < n; ++i) {
    if (__builtin_expect(values[i] == 77, 0))
      k += printf("rare\n");
    total += values[i] ^ (1000003 / (k | 1) % 977);
  }
  return total;
}

static unsigned tiny(unsigned x) { return 3 * x + 1; }

unsigned large(unsigned x) {
  FOUR(FOUR(FOUR(x = (x ^ x >> 7) * 2654435761u + b[x % 1000];)))
  return x;
}

KEEP unsigned nest(int n) {
  unsigned total = 0;
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < i; ++j)
      total += tiny(a[j]) ^ i;
  return large(total);
}

int odd(unsigned n);
int even(unsigned n) { return n ? odd(n - 1) : 1; }
int odd(unsigned n) { return n ? even(n - 1) : 0; }

void countdown(int n) {
  if (n)
    countdown(n - 1);
  b[n] = n;
}

int main(int argc, char **argv) {
  int n = 998 + argc;
  for (int i = 0; i < n; ++i) {
    b[i] = i * 31 % 499;
    reals[i] = 1.0f / (i + 1);
  }
  add(a, b, n);
  pragma(b, n);
  printf("%a %u %u %d\n", sum(reals, n), steady(a, n, argc), nest(n / 9), even(n));
}
