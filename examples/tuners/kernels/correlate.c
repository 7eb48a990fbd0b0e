/* The correlation of a 16-bit signal with itself at some lag. */
#include "harness.h"

static int16_t samples[1 << 20];

KERNEL uint32_t correlate(const int16_t *a, const int16_t *b, int n) {
  uint32_t sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

static void prepare(const uint8_t *noise, int length) {
  for (int i = 0; i < length; i++)
    samples[i] = noise[i] * 64 - 8192;
}

static uint32_t pass(const uint8_t *noise, int length, int turn) {
  return correlate(samples, samples + turn % 64, length - 64);
}
