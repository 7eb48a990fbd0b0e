// Image loops that vectorise: saturating sums, absolute differences and a threshold.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint8_t saturate(int value) { return value > 255 ? 255 : value; }

void brighten(uint8_t *out, const uint8_t *a, const uint8_t *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = saturate(a[i] + b[i]);
}

unsigned distance(const uint8_t *a, const uint8_t *b, int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++)
    sum += abs(a[i] - b[i]);
  return sum;
}

void threshold(uint8_t *out, const uint8_t *in, uint8_t limit, int n) {
  for (int i = 0; i < n; i++)
    out[i] = in[i] > limit ? in[i] / 2 : limit - in[i];
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100, n = 4000 + argc;
  static uint8_t a[4096], b[4096], c[4096];
  for (int i = 0; i < n; i++)
    a[i] = i * 13, b[i] = i / 40;
  unsigned sum = 0;
  for (int r = 0; r < rounds * 1200; r++) {
    brighten(c, a, b, n);
    sum += distance(a, c, n);
    threshold(b, c, r, n);
  }
  printf("%u\n", sum);
}
